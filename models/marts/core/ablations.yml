models:
  - name: ablations
    description: >-
      One row per model, condition other than `full`, probe, and split or `all`. Each difference is that condition minus
      `full`, so a positive `regret_diff` means that the clip helps. Two runs that share no probe are paired on their
      headline probes, with `is_cross_probe`. A family is the models of one condition, probe and split.
    data_tests:
      - grain: {name: ablations_grain, arguments: {columns: [contestant, probe, split]}}
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: is_headline, data_type: boolean, description: "True in one row per contestant and split: the first shared probe in headline order, or else the crossed probes."}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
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
      - {name: full_probe, data_type: varchar, description: "The probe of the `full` run. It equals `probe` unless the two runs share no probe."}
