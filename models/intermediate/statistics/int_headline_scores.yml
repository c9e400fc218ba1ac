models:
  - name: int_headline_scores
    description: >-
      One row per contestant, event, and probe that is its headline in some split or in `all`: `int_scores` with the
      contestant's names. `headline_splits` lists where the probe is the headline, and `is_split_headline` is true if
      that includes the event's split. The names come from the first join, so that a filter on one reaches the scan.
