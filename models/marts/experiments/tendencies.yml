models:
  - name: tendencies
    description: >-
      One row per model or baseline, split or `all`, and trait, on its headline probe, over the answered events where
      the trait is defined for both it and the reference. A trait with no such event has no row. A family of tests is
      the traits of one contestant and split.
    data_tests:
      - grain: {name: tendencies_grain, arguments: {columns: [contestant, split, trait], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: experiment, data_type: varchar, description: "{{ doc('sportsd_experiment') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: trait, data_type: varchar, description: "`shot_rate`, `success_probability`, `outcome_sd`, `success_value`, `progression`, `player_agreement` or `shared_mistake_rate`."}
      - {name: reference, data_type: varchar, description: "`players` or `chance`."}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: model_mean, data_type: double, description: "The trait's mean over the contestant's answers."}
      - {name: reference_mean, data_type: double, description: "The trait's mean for the reference, on the same events."}
      - {name: diff, data_type: double, description: "`model_mean` minus `reference_mean`."}
      - {name: diff_se, data_type: double, description: "The game-clustered standard error of `diff`. NULL with one game."}
      - {name: diff_low, data_type: double, description: "The lower end of the 95% interval of `diff`."}
      - {name: diff_high, data_type: double, description: "The upper end of the 95% interval of `diff`."}
      - {name: p_value, data_type: double, description: "The two-sided p-value of `diff`, not adjusted."}
      - {name: p_holm, data_type: double, description: "{{ doc('sportsd_p_holm') }}"}
      - {name: family_size, data_type: bigint, description: "{{ doc('sportsd_family_size') }}"}
      - {name: is_separated, data_type: boolean, description: "{{ doc('sportsd_is_separated') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
