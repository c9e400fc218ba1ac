models:
  - name: int_stimulus_hashes
    description: >-
      One row per event of the whole answer key, with the hash that a run record is checked against. It covers no value.
