macros:
  - name: define_subset_estimates
    description: CTEs with the scores and means on a subset.
  - name: define_subset_events
    description: The CTE that resolves a subset to events.
  - name: define_subset_ranks
    description: CTEs with the ranking on a subset.
