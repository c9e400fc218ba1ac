models:
  - name: stg_sportsd__key_records
    description: >-
      One row per record of each CSV of the answer key. `fields` maps each normalised header to its text.
