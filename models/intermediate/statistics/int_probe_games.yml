models:
  - name: int_probe_games
    description: >-
      One row per run with ratings and game, with the sums that `probe_quality`, `probe_agreement` and
      `probability_quality` average. Only new or changed runs are loaded.
