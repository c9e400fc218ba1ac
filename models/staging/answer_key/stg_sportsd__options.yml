models:
  - name: stg_sportsd__options
    description: >-
      One row per record of `<split>_options.csv`, typed. `label` is the action in the form that labels are compared in.
