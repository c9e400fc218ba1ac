models:
  - name: score_matched
    description: >-
      score_matched(relation, rating_relation, file_relation, only_probe) applies the models from `int_rankings` to
      `int_probe_checks`, and estimates the means. An error that would fail a build is in `validation_error`.
