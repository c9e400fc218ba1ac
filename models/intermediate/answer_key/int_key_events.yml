models:
  - name: int_key_events
    description: >-
      One row per event of the whole answer key. Its options are lists in one order, passes by letter and then the
      shot, so that an option is a position in them.
