models:
  - name: int_key_facts
    description: >-
      One row per event in either file of the answer key, with the values that the key's data tests compare.
