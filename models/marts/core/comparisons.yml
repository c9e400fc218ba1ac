models:
  - name: comparisons
    description: >-
      One row per split or `all` and pair of its best `sportsd_max_compared` ranked contestants. Each difference is a minus b,
      where a ranks higher. A family is the pairs of one split.
    data_tests:
      - grain: {name: comparisons_grain, arguments: {columns: [split, contestant_a, contestant_b]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: kind_a, data_type: varchar, description: "The kind of contestant a."}
      - {name: model_a, data_type: varchar, description: "The model of contestant a."}
      - {name: condition_a, data_type: varchar, description: "The condition of contestant a."}
      - {name: contestant_a, data_type: varchar, description: "The name of contestant a."}
      - {name: probe_a, data_type: varchar, description: "The probe of contestant a."}
      - {name: kind_b, data_type: varchar, description: "The kind of contestant b."}
      - {name: model_b, data_type: varchar, description: "The model of contestant b."}
      - {name: condition_b, data_type: varchar, description: "The condition of contestant b."}
      - {name: contestant_b, data_type: varchar, description: "The name of contestant b."}
      - {name: probe_b, data_type: varchar, description: "The probe of contestant b."}
      - {name: n_events, data_type: bigint, description: "The number of events scored."}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: regret_diff, data_type: double, description: "{{ doc('sportsd_regret_diff') }}"}
      - {name: regret_diff_se, data_type: double, description: "{{ doc('sportsd_regret_diff_se') }}"}
      - {name: regret_diff_low, data_type: double, description: "{{ doc('sportsd_regret_diff_low') }}"}
      - {name: regret_diff_high, data_type: double, description: "{{ doc('sportsd_regret_diff_high') }}"}
      - {name: skill_diff, data_type: double, description: "{{ doc('sportsd_skill_diff') }}"}
      - {name: skill_diff_se, data_type: double, description: "{{ doc('sportsd_skill_diff_se') }}"}
      - {name: skill_diff_low, data_type: double, description: "{{ doc('sportsd_skill_diff_low') }}"}
      - {name: skill_diff_high, data_type: double, description: "{{ doc('sportsd_skill_diff_high') }}"}
      - {name: accuracy_diff, data_type: double, description: "{{ doc('sportsd_accuracy_diff') }}"}
      - {name: accuracy_diff_se, data_type: double, description: "{{ doc('sportsd_accuracy_diff_se') }}"}
      - {name: accuracy_diff_low, data_type: double, description: "{{ doc('sportsd_accuracy_diff_low') }}"}
      - {name: accuracy_diff_high, data_type: double, description: "{{ doc('sportsd_accuracy_diff_high') }}"}
      - {name: p_value, data_type: double, description: "{{ doc('sportsd_p_value') }}"}
      - {name: mde, data_type: double, description: "{{ doc('sportsd_mde') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
      - {name: has_zero_variance, data_type: boolean, description: "{{ doc('sportsd_has_zero_variance') }}"}
      - {name: p_holm, data_type: double, description: "{{ doc('sportsd_p_holm') }}"}
      - {name: family_size, data_type: bigint, description: "{{ doc('sportsd_family_size') }}"}
      - {name: is_separated, data_type: boolean, description: "{{ doc('sportsd_is_separated') }}"}
      - {name: is_cross_probe, data_type: boolean, description: "{{ doc('sportsd_is_cross_probe') }}"}
