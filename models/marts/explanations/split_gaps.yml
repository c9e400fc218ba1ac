models:
  - name: split_gaps
    description: >-
      One row per contestant, probe and pair of splits. Each difference is a minus b, between independent sets of games. A
      family is the contestants of one kind, condition, probe and pair of splits.
    data_tests:
      - grain: {name: split_gaps_grain, arguments: {columns: [contestant, probe, split_a, split_b]}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split_a, data_type: varchar, description: "The split that comes first by name, such as `men`."}
      - {name: split_b, data_type: varchar, description: "The other split, such as `women`."}
      - {name: is_headline, data_type: boolean, description: "{{ doc('sportsd_is_headline') }}"}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: n_events_a, data_type: bigint, description: "The number of events scored in split a."}
      - {name: n_events_b, data_type: bigint, description: "The number of events scored in split b."}
      - {name: n_games, data_type: bigint, description: "The smaller of the two numbers of games. The degrees of freedom are one fewer."}
      - {name: regret_a, data_type: double, description: "Mean regret in split a."}
      - {name: regret_b, data_type: double, description: "Mean regret in split b."}
      - {name: skill_a, data_type: double, description: "Mean skill in split a."}
      - {name: skill_b, data_type: double, description: "Mean skill in split b."}
      - {name: accuracy_a, data_type: double, description: "Mean accuracy in split a."}
      - {name: accuracy_b, data_type: double, description: "Mean accuracy in split b."}
      - {name: regret_diff, data_type: double, description: "The difference in mean regret. The relation's description gives its direction."}
      - {name: regret_diff_se, data_type: double, description: "{{ doc('sportsd_regret_diff_se') }}"}
      - {name: regret_diff_low, data_type: double, description: "{{ doc('sportsd_regret_diff_low') }}"}
      - {name: regret_diff_high, data_type: double, description: "{{ doc('sportsd_regret_diff_high') }}"}
      - {name: skill_diff, data_type: double, description: "The difference in mean skill. The relation's description gives its direction."}
      - {name: skill_diff_se, data_type: double, description: "{{ doc('sportsd_skill_diff_se') }}"}
      - {name: skill_diff_low, data_type: double, description: "{{ doc('sportsd_skill_diff_low') }}"}
      - {name: skill_diff_high, data_type: double, description: "{{ doc('sportsd_skill_diff_high') }}"}
      - {name: accuracy_diff, data_type: double, description: "The difference in mean accuracy. The relation's description gives its direction."}
      - {name: accuracy_diff_se, data_type: double, description: "{{ doc('sportsd_accuracy_diff_se') }}"}
      - {name: accuracy_diff_low, data_type: double, description: "{{ doc('sportsd_accuracy_diff_low') }}"}
      - {name: accuracy_diff_high, data_type: double, description: "{{ doc('sportsd_accuracy_diff_high') }}"}
      - {name: p_value, data_type: double, description: "The two-sided p-value of `regret_diff`, clustered by game."}
      - {name: mde, data_type: double, description: "{{ doc('sportsd_mde') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
      - {name: has_zero_variance, data_type: boolean, description: "Whether regret is the same in every game of each split, so that there is no interval."}
      - {name: p_holm, data_type: double, description: "{{ doc('sportsd_p_holm') }}"}
      - {name: family_size, data_type: bigint, description: "The number of tests with a p-value in the family."}
      - {name: is_separated, data_type: boolean, description: "{{ doc('sportsd_is_separated') }}"}
