models:
  - name: letter_bias
    description: >-
      One row per contestant, split or `all`, and teammate's letter, over the answered events that offer it, on the
      headline probe; and one for position. A family is one contestant's letters in one split. Letters may follow positions
      on the pitch, so read `observed` beside `player` and `optimal` too.
    data_tests:
      - grain: {name: letter_bias_grain, arguments: {columns: [contestant, split, aspect], nullable_columns: [letter], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: aspect, data_type: varchar, description: "`letter`, or `position`: where a pass falls among the letters, from 0 (first) to 1 (last)."}
      - {name: letter, data_type: varchar, description: "The teammate's letter. NULL for `position`."}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: observed, data_type: double, description: "The share of answers that is the letter, or the mean position of the passes."}
      - {name: chance, data_type: double, description: "The same for a random pick."}
      - {name: player, data_type: double, description: "The same for the players, on those events."}
      - {name: optimal, data_type: double, description: "The same for the optimal action, on those events."}
      - {name: observed_count, data_type: double, description: "How often the letter was picked. A tie counts in part."}
      - {name: expected_count, data_type: double, description: "How often a random pick would take it."}
      - {name: count_variance, data_type: double, description: "The variance of that count, for independent random picks."}
      - {name: excess, data_type: double, description: "{{ doc('sportsd_excess') }}"}
      - {name: excess_se, data_type: double, description: "{{ doc('sportsd_excess_se') }}"}
      - {name: excess_low, data_type: double, description: "{{ doc('sportsd_excess_low') }}"}
      - {name: excess_high, data_type: double, description: "{{ doc('sportsd_excess_high') }}"}
      - {name: p_value, data_type: double, description: "The two-sided p-value of `excess`, not adjusted."}
      - {name: p_holm, data_type: double, description: "{{ doc('sportsd_p_holm') }}"}
      - {name: family_size, data_type: bigint, description: "The number of tests with a p-value in the family."}
      - {name: is_separated, data_type: boolean, description: "{{ doc('sportsd_is_separated') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
