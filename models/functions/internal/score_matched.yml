models:
  - name: score_matched
    description: >-
      score_matched(relation, file_relation, only_probe) runs the models from `int_reshaped_ratings` to
      `int_probe_checks` on the output of match_responses(), and estimates the means. An error that would fail a build
      is in `validation_error`.
