models:
  - name: int_events
    description: >-
      One row per event. Its options and their scores from `options` are lists in one order, passes by letter and then
      the shot, so that an answer is a list of positions.
