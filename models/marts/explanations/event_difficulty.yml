models:
  - name: event_difficulty
    description: >-
      One row per event, over the models that answered it under the `full` condition, on their headline probes.
    data_tests:
      - grain: {name: event_difficulty_grain, arguments: {columns: [split, uid]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: game, data_type: varchar, description: "The game's code."}
      - {name: stratum, data_type: varchar, description: "{{ doc('sportsd_stratum') }}"}
      - {name: n_options, data_type: bigint, description: "{{ doc('sportsd_n_options') }}"}
      - {name: optimal_actions, data_type: "varchar[]", description: "{{ doc('sportsd_optimal_actions') }}"}
      - {name: human_action, data_type: varchar, description: "{{ doc('sportsd_human_action') }}"}
      - {name: player_regret, data_type: double, description: "{{ doc('sportsd_player_regret') }}"}
      - {name: chance_regret, data_type: double, description: "{{ doc('sportsd_chance_regret') }}"}
      - {name: n_models, data_type: bigint, description: "The number of models that answered."}
      - {name: model_regret, data_type: double, description: "Their mean regret."}
      - {name: best_model_regret, data_type: double, description: "Their lowest regret."}
      - {name: model_accuracy, data_type: double, description: "Their mean accuracy."}
      - {name: n_beat_player, data_type: bigint, description: "How many have less regret than the player."}
      - {name: n_lost_to_player, data_type: bigint, description: "How many have more regret than the player."}
      - {name: is_failed_by_all, data_type: boolean, description: "Whether none of them picked an optimal action. NULL unless several experiments answered."}
      - {name: is_won_by_all, data_type: boolean, description: "Whether every one of them beat the player. NULL unless several experiments answered."}
