models:
  - name: compare_runs
    description: >-
      compare_runs(relation) gives the paired gap for every pair of contestants that `relation` lists. The report
      uses it for its Compare view.
