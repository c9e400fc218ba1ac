models:
  - name: stg_sportsd__response_paths
    description: >-
      One row per file under a responses directory. `role` is `response`, `replies`, `run_record`, `run_attributes`,
      `excluded`, `unrecognised` or `dangling_link`. A run record has its `content`, and a `runs.csv` its cells.
