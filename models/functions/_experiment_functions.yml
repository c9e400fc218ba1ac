models:
  - name: clustered_mean
    description: >-
      clustered_mean(relation_name, value_expression, group_by := null) gives the mean of a column or expression of
      any table, view or CTE that has `split` and `game`, with its 95% interval clustered by game. One row per
      group and split or `all`.
  - name: experiment_means
    description: >-
      experiment_means(stratum_name := 'all', probe_name := null) gives the means and intervals of
      `experiment_metrics` within one stratum, or with the models on one probe.
