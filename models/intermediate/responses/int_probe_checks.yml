models:
  - name: int_probe_checks
    description: >-
      One row per contestant, split and probe. `validation_error` is the message for a file that is being misread,
      and not merely imperfect.
