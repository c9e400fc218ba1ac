models:
  - name: int_runs
    description: >-
      One row per contestant: a model under one condition, the players, or a baseline.
