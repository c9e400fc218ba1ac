models:
  - name: match_responses
    description: match_responses(relation) applies `int_matched_responses` to staged rows that have their split.
