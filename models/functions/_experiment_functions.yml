models:
  - name: clustered_mean
    description: >-
      clustered_mean(relation_name, value_expression, group_by := null) gives the mean of a column or expression of
      any table, view or CTE that has `split` and `game`, with its 95% interval clustered by game. One row per
      group and split or `all`. p_value is NULL where the values are too skewed towards 0 for the t test.
  - name: experiment_means
    description: >-
      experiment_means(stratum_name := 'all', probe_name := null, events := null) gives the rows of
      `experiment_metrics` within one stratum, with the models on one probe, or on the events of a relation.
  - name: rank_subset
    description: >-
      rank_subset(relation_name, probe_name := null, contestants := null) gives the columns of `leaderboard` and
      `versus_players` on the events of any table, view or CTE that has `split` and `uid`. A run is partial or complete
      relative to those events. `contestants` is a list that limits the models.
  - name: compare_subset
    description: >-
      compare_subset(relation_name, probe_name := null, contestants := null) gives the rows of `comparisons` behind the
      rank ranges of rank_subset.
  - name: partial_groups
    description: >-
      partial_groups() gives one row per set of events that partial runs were made on, with those `contestants` and
      `events`, for rank_subset. The group with the most runs is first.
