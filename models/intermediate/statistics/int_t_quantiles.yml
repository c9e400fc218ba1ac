models:
  - name: int_t_quantiles
    description: >-
      One row per number of games, from 0 to the number in the key: the 0.975 and 0.8 quantiles of Student's t at one
      degree of freedom fewer (NULL under two games), and `has_few_games`.
