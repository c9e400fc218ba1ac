models:
  - name: player_disagreements
    description: >-
      One row per event where the player's regret from the options differs from the key's `Delta` by more than the key's
      rounding, or where one of them is unknown.
    data_tests:
      - grain: {name: player_disagreements_grain, arguments: {columns: [split, uid]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: game, data_type: varchar, description: "The game's code."}
      - {name: stratum, data_type: varchar, description: "{{ doc('sportsd_stratum') }}"}
      - {name: human_action, data_type: varchar, description: "{{ doc('sportsd_human_action') }}"}
      - {name: optimal_actions, data_type: "varchar[]", description: "{{ doc('sportsd_optimal_actions') }}"}
      - {name: regret, data_type: double, description: "{{ doc('sportsd_regret') }}"}
      - {name: realized_delta, data_type: double, description: "{{ doc('sportsd_realized_delta') }}"}
      - {name: disagreement, data_type: varchar, description: "`only_delta_is_zero`, `only_regret_is_zero`, `sizes_differ`, `choice_not_offered` or `no_delta`."}
