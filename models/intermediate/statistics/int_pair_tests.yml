models:
  - name: int_pair_tests
    description: >-
      One row per split or `all` and pair of its best `sportsd_max_compared` contestants: their paired difference with
      its Holm-adjusted test. `comparisons` and the rank ranges of `leaderboard` select from it.
