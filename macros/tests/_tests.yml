macros:
  - name: test_grain
    description: The generic test that a model has one row per key.
