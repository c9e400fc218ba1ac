models:
  - name: int_reference_answers
    description: >-
      One row per event for the players and for each baseline. `picks` are positions among the event's options.
