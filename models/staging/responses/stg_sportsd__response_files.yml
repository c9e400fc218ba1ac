models:
  - name: stg_sportsd__response_files
    description: >-
      One row per response, replies or metadata file, with its content hash. `run_id` hashes a run's name and the
      content of its responses and replies, so it changes exactly when the run must be loaded again.
