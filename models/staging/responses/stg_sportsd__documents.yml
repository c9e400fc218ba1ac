models:
  - name: stg_sportsd__documents
    description: >-
      One row per response file that `stg_sportsd__responses` is loading. `content` is one JSON object from uid to
      entry, whatever the file's format: see `src/sportsd/reading/documents.py`.
