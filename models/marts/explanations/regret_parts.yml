models:
  - name: regret_parts
    description: >-
      One row per contestant and split or `all`, on its headline probe. `wrong_shot`, `wrong_pass` and `wrong_teammate`
      sum to `regret`. The rows of `players` and `random` are the references for the parts.
    data_tests:
      - grain: {name: regret_parts_grain, arguments: {columns: [contestant, split], max_models: 2}}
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
      - {name: regret, data_type: double, description: "{{ doc('sportsd_regret') }}"}
      - {name: wrong_shot, data_type: double, description: "Mean regret from shooting when another option was better."}
      - {name: wrong_shot_se, data_type: double, description: "The game-clustered standard error of `wrong_shot`. NULL with one game."}
      - {name: wrong_shot_low, data_type: double, description: "The lower end of the 95% interval of `wrong_shot`."}
      - {name: wrong_shot_high, data_type: double, description: "The upper end of the 95% interval of `wrong_shot`."}
      - {name: wrong_pass, data_type: double, description: "Mean regret from passing when the shot was better: the shot minus the best pass."}
      - {name: wrong_pass_se, data_type: double, description: "The game-clustered standard error of `wrong_pass`. NULL with one game."}
      - {name: wrong_pass_low, data_type: double, description: "The lower end of the 95% interval of `wrong_pass`."}
      - {name: wrong_pass_high, data_type: double, description: "The upper end of the 95% interval of `wrong_pass`."}
      - {name: wrong_teammate, data_type: double, description: "Mean regret from the choice of teammate: the best pass minus the chosen pass."}
      - {name: wrong_teammate_se, data_type: double, description: "The game-clustered standard error of `wrong_teammate`. NULL with one game."}
      - {name: wrong_teammate_low, data_type: double, description: "The lower end of the 95% interval of `wrong_teammate`."}
      - {name: wrong_teammate_high, data_type: double, description: "The upper end of the 95% interval of `wrong_teammate`."}
      - {name: shot_rate, data_type: double, description: "The share of all answers that is a shot. Ties and random picks count in part."}
      - {name: shot_rate_se, data_type: double, description: "The game-clustered standard error of `shot_rate`. NULL with one game."}
      - {name: shot_rate_low, data_type: double, description: "The lower end of the 95% interval of `shot_rate`."}
      - {name: shot_rate_high, data_type: double, description: "The upper end of the 95% interval of `shot_rate`."}
      - {name: player_shot_rate, data_type: double, description: "The players' shot rate on the same events."}
      - {name: optimal_shot_rate, data_type: double, description: "The optimal action's shot rate on the same events."}
      - {name: chance_shot_rate, data_type: double, description: "A random pick's shot rate on the same events."}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
