models:
  - name: resolve_ratings
    description: >-
      resolve_ratings(relation) applies the models from `int_reshaped_ratings` to `int_resolved_ratings` to the output
      of match_responses(). It is a step of its own so that a caller with no irregular row need not plan it.
