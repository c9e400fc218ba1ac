models:
  - name: int_ranks
    description: >-
      One row per complete run of a model or the players, probe, and split or `all`, with its mean regret. Headline rows
      have a rank. `sportsd score` ranks loose files against this table.

unit_tests:
  - name: equal_regret_shares_a_rank_and_baselines_and_partial_runs_have_none
    model: int_ranks
    given:
      - input: ref('int_estimates')
        format: sql
        rows: |
          select *, 'q3_ev' as probe, 'all' as split, 'all' as stratum, true as is_headline, run_id = 5 as is_partial
          from (values (1, 0.1e0 + 0.2e0), (2, 0.3e0), (3, 0.5), (4, 0), (5, 0)) as given (run_id, regret)
      - input: ref('int_runs')
        format: sql
        rows: |
          select range as run_id, if(range = 4, 'baseline', 'model') as kind, 'run' || range as contestant
          from range(1, 6)
    expect:
      rows: [{run_id: 1, rank: 1}, {run_id: 2, rank: 1}, {run_id: 3, rank: 3}]
