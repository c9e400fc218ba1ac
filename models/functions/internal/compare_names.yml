models:
  - name: compare_names
    description: The body of `compare`, under parameter names that no column has.
