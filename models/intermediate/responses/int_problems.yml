models:
  - name: int_problems
    description: >-
      One row per ignored rating, unanswered event, unknown uid or empty file, for each probe that it affects.
