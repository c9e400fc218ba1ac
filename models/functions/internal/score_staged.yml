models:
  - name: score_staged
    description: >-
      score_staged(relation, file_relation, only_probe) runs the models from `int_matched_responses` to
      `int_probe_checks` on staged responses, and estimates their means. An error that would fail a build is in
      `validation_error`.
