models:
  - name: player_regret
    description: >-
      One row per split or `all` and stratum or `all`: the players' regret from the options, beside the key's own
      `Delta`, over the events that have one.
    data_tests:
      - grain: {name: player_regret_grain, arguments: {columns: [split, stratum]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: stratum, data_type: varchar, description: "{{ doc('sportsd_stratum') }}"}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: regret, data_type: double, description: "{{ doc('sportsd_regret') }}"}
      - {name: regret_se, data_type: double, description: "{{ doc('sportsd_regret_se') }}"}
      - {name: regret_low, data_type: double, description: "{{ doc('sportsd_regret_low') }}"}
      - {name: regret_high, data_type: double, description: "{{ doc('sportsd_regret_high') }}"}
      - {name: realized_delta, data_type: double, description: "{{ doc('sportsd_realized_delta') }}"}
      - {name: realized_delta_se, data_type: double, description: "The game-clustered standard error of `realized_delta`. NULL with one game."}
      - {name: realized_delta_low, data_type: double, description: "The lower end of the 95% interval of `realized_delta`."}
      - {name: realized_delta_high, data_type: double, description: "The upper end of the 95% interval of `realized_delta`."}
      - {name: zero_regret_share, data_type: double, description: "The share of events where the player chose an option with the top `ev`."}
      - {name: zero_delta_share, data_type: double, description: "The share of events where `Delta` is 0."}
      - {name: n_disagreements, data_type: bigint, description: "The number of those events in `player_disagreements`."}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
