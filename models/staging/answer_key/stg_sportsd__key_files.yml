models:
  - name: stg_sportsd__key_files
    description: >-
      One row per file of the answer key, and for the manifest, the markers of a synthetic or generated release, and
      the subset file. A CSV has its `header`, and its `cells` by line, or an `error_message`.
