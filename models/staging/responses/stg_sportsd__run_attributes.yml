models:
  - name: stg_sportsd__run_attributes
    description: >-
      One row per record of each `runs.csv`. `attributes` maps each other column to its text.
