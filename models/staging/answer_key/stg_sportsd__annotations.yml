models:
  - name: stg_sportsd__annotations
    description: >-
      One row per record of the optional `<split>_option_features.csv` and `<split>_positions.csv`, typed.
