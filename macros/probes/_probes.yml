macros:
  - name: classify_probabilities
    description: The unit and the interpretation of a file's q1_prob.
  - name: list_probe_pairs
    description: The pairs of probes whose agreement is measured.
  - name: measure_probabilities
    description: The quality measures of one entry's q1_prob.
  - name: pivot_ratings
    description: One row per run and event, with a column for each probe.
