models:
  - name: int_estimates
    description: >-
      One row per run, probe, split or `all`, and stratum or `all`: the mean of each measure with its clustered error
      and interval, and the paired difference from the players. It is computed once per run, and `metrics`,
      `leaderboard` and `versus_players` select from it. The formulas are in macros/statistics/estimate_means.sql.
