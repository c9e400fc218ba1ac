macros:
  - name: define_described_runs
    description: CTEs that give each run its level and group for estimate_effects().
  - name: describe_repeats
    description: The note on an experiment's result.
  - name: estimate_experiment_means
    description: Each experiment's means over its repeats.
  - name: estimate_repeat_means
    description: A mean or a difference whose error includes the variance between repeats.
  - name: estimate_required_events
    description: The sample size that a comparison needs.
  - name: get_stepless_suffix
    description: The name suffix for runs that have no checkpoint step.
