models:
  - name: regret_by_context
    description: >-
      One row per contestant, split or `all`, dimension and bucket that has events, on the headline probe. The difference is
      contestant minus players.
    data_tests:
      - grain: {name: regret_by_context_grain, arguments: {columns: [contestant, split, dimension, bucket], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: dimension, data_type: varchar, description: "`zone` (a 6 by 3 grid on the pitch), `phase` (minutes), `n_options` or `margin`."}
      - {name: bucket, data_type: varchar, description: "The bucket's label, or `unknown` where the key gives no usable value."}
      - {name: bucket_order, data_type: integer, description: "The bucket's index in its dimension. NULL for `unknown`."}
      - {name: x_min, data_type: double, description: "A zone's lowest `pitch_x`, in metres. NULL in other dimensions."}
      - {name: x_max, data_type: double, description: "A zone's highest `pitch_x`, in metres. NULL in other dimensions."}
      - {name: y_min, data_type: double, description: "A zone's lowest `pitch_y`, in metres. NULL in other dimensions."}
      - {name: y_max, data_type: double, description: "A zone's highest `pitch_y`, in metres. NULL in other dimensions."}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: regret, data_type: double, description: "{{ doc('sportsd_regret') }}"}
      - {name: regret_se, data_type: double, description: "{{ doc('sportsd_regret_se') }}"}
      - {name: regret_low, data_type: double, description: "{{ doc('sportsd_regret_low') }}"}
      - {name: regret_high, data_type: double, description: "{{ doc('sportsd_regret_high') }}"}
      - {name: skill, data_type: double, description: "Mean skill."}
      - {name: accuracy, data_type: double, description: "Mean accuracy."}
      - {name: player_regret, data_type: double, description: "{{ doc('sportsd_player_regret') }}"}
      - {name: chance_regret, data_type: double, description: "{{ doc('sportsd_chance_regret') }}"}
      - {name: regret_diff, data_type: double, description: "The difference in mean regret. The relation's description gives its direction."}
      - {name: regret_diff_se, data_type: double, description: "{{ doc('sportsd_regret_diff_se') }}"}
      - {name: regret_diff_low, data_type: double, description: "{{ doc('sportsd_regret_diff_low') }}"}
      - {name: regret_diff_high, data_type: double, description: "{{ doc('sportsd_regret_diff_high') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
