models:
  - name: stg_sportsd__media
    description: >-
      One row per file under `data/<split>/<uid>/`, with its path from the release directory.
