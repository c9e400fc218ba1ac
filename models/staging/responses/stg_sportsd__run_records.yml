models:
  - name: stg_sportsd__run_records
    description: >-
      One row per `run_<contestant>.json`, with its content as JSON.
