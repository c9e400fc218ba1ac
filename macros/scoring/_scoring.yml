macros:
  - name: average_option_scores
    description: The rule that scores an answer.
  - name: describe_perfect_score
    description: The message for an implausibly perfect run.
  - name: find_option
    description: Looks a label up in an event's options.
  - name: apply_aliases
    description: Maps a label through the user's aliases.
  - name: get_regret_tolerance
    description: The largest difference in regret that is a tie.
  - name: is_headline
    description: True for the probe that a run is ranked by.
  - name: is_nearly_complete
    description: The rule that separates a complete run from a partial one.
  - name: select_headlines
    description: Each run's headline probes, with the splits in which they apply.
