models:
  - name: stg_sportsd__media
    description: >-
      One row per file under `data/<split>/<uid>/`.
