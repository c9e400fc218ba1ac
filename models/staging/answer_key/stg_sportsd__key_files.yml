models:
  - name: stg_sportsd__key_files
    description: >-
      One row per file of the `answer_key` source, with its role, split and content hash.
