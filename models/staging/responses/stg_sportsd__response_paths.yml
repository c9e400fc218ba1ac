models:
  - name: stg_sportsd__response_paths
    description: >-
      One row per file under a responses directory. `role` is `response`, `run_record`, `run_attributes`, `excluded`,
      `unrecognised` or `unlistable`.
