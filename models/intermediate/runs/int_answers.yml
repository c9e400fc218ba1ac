models:
  - name: int_answers
    description: >-
      One row per contestant, probe and event, plus one per unknown uid. `picks` is the answer: the offered actions that
      the probe rates highest, by the rule in `macros/scoring/pick_answers.sql`. It also stores the ratings, in the
      order of the event's options, and the problems. Only new or changed runs are loaded.
