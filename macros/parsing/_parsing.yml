macros:
  - name: normalize_label
    description: Strips case, markup and filler words from an action's label.
  - name: parse_boolean
    description: An answer-key cell as a boolean, or NULL.
  - name: parse_action_type
    description: An answer-key cell as pass or shot.
  - name: parse_number
    description: Reads decimal commas, percentages, fractions and ordinals.
  - name: split_run_name
    description: Splits a run's name into its model and condition.
