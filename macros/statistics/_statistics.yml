macros:
  - name: add_difference_tests
    description: Adds intervals and p-values to paired differences.
  - name: add_pair_signs
    description: Adds the pair signs and midranks of lists.
  - name: adjust_p_values
    description: Corrects p-values for multiple comparisons.
  - name: apply_chance_floor
    description: A lower bound on the standard error of a share.
  - name: compare_ranked_runs
    description: The pairwise tests behind `comparisons` and the rank ranges.
  - name: compute_interval
    description: The bounds of a 95% confidence interval.
  - name: compute_other_p_values
    description: The p-values of differences in skill and accuracy.
  - name: compute_pick_share
    description: One option's weight in an answer.
  - name: compute_rank_ranges
    description: The range of ranks that the pairwise tests leave open.
  - name: compute_standard_error
    description: The cluster-robust standard error.
  - name: compute_t_quantile
    description: The inverse survival function of Student's t.
  - name: compute_t_tail
    description: The p-value of a t statistic.
  - name: compute_p_value
    description: Tests a mean against 0.
  - name: compute_t_test
    description: A t-test with its minimum detectable effect.
  - name: compute_verdict
    description: A test of regret, in words.
  - name: correlate_ranks
    description: Rank correlations between list columns.
  - name: estimate_clustered_means
    description: The estimator that every interval comes from.
  - name: estimate_differences
    description: Compares given pairs of runs, complete or partial.
  - name: estimate_event_means
    description: Means and intervals from one row per event.
  - name: estimate_game_means
    description: Means and intervals from one row per game.
  - name: list_group_columns
    description: The columns that estimate_game_means groups by.
  - name: estimate_means
    description: The estimates behind the leaderboard.
  - name: list_difference_columns
    description: The column names of a paired difference.
  - name: list_estimate_columns
    description: The column names of an estimate.
  - name: list_leaderboard_columns
    description: The column names of a ranking.
  - name: rank_by_regret
    description: Ranks runs within a split, lowest regret first.
  - name: select_comparisons
    description: Formats pairwise tests for users.
  - name: snap_to_zero
    description: Removes floating-point noise around 0.
  - name: subtract_complete_runs
    description: Compares complete runs from their stored residuals.
  - name: sum_defined
    description: Counts and sums the rows where a value is defined.
  - name: sum_games
    description: Reduces scores to one row per game.
