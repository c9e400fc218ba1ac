models:
  - name: int_events
    description: >-
      One row per event of the build's subset, with the scores from `options` as lists in the order of `actions`, and
      the player's scores.
