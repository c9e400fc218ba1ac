models:
  - name: versus_players
    description: >-
      One row per model or baseline, probe, and split or `all`. Each difference is contestant minus players. A family is the
      contestants of one kind, condition, probe and split.
    data_tests:
      - grain: {name: versus_players_grain, arguments: {columns: [contestant, probe, split]}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: is_headline, data_type: boolean, description: "{{ doc('sportsd_is_headline') }}"}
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
      - {name: verdict, data_type: varchar, description: "`better` or `worse` than the players where `p_holm` is at most 0.05, else `unclear`; `untested` with no p-value."}
      - {name: n_won, data_type: bigint, description: "Events with less regret than the player."}
      - {name: n_tied, data_type: bigint, description: "Events with the same regret as the player."}
      - {name: n_lost, data_type: bigint, description: "Events with more regret than the player."}
