models:
  - name: imitation
    description: >-
      One row per model or baseline and split or `all`, on its headline probe, over the events that it answered and
      where the player's choice was not optimal.
    data_tests:
      - grain: {name: imitation_grain, arguments: {columns: [contestant, split], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: copy_rate, data_type: double, description: "The share of answers that is the player's choice. The optimal action's is 0."}
      - {name: copy_rate_se, data_type: double, description: "The game-clustered standard error of `copy_rate`. NULL with one game."}
      - {name: copy_rate_low, data_type: double, description: "The lower end of the 95% interval of `copy_rate`."}
      - {name: copy_rate_high, data_type: double, description: "The upper end of the 95% interval of `copy_rate`."}
      - {name: chance_copy_rate, data_type: double, description: "A random pick's `copy_rate`."}
      - {name: excess, data_type: double, description: "{{ doc('sportsd_excess') }}"}
      - {name: excess_se, data_type: double, description: "{{ doc('sportsd_excess_se') }}"}
      - {name: excess_low, data_type: double, description: "{{ doc('sportsd_excess_low') }}"}
      - {name: excess_high, data_type: double, description: "{{ doc('sportsd_excess_high') }}"}
      - {name: p_value, data_type: double, description: "The two-sided p-value of `excess`, not adjusted."}
      - {name: shared_mistake_rate, data_type: double, description: "The share of the contestant's own mistakes here that is the player's choice. NULL with none."}
      - {name: chance_shared_mistake_rate, data_type: double, description: "`shared_mistake_rate` if each mistake fell on any wrong option alike."}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
