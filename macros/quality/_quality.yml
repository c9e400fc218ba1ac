macros:
  - name: measure_selection_coverage
    description: Each run's coverage of its own selection of events.
