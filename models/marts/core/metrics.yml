models:
  - name: metrics
    description: >-
      One row per contestant, probe, split or `all`, and stratum or `all`. Strata come from the player's own shortfall,
      so within one stratum compare models with each other, not with the players. The measures are defined in
      `models/marts/core/options.sql`, and `macros/scoring/pick_answers.sql` turns ratings into an answer.
    data_tests:
      - grain: {name: metrics_grain, arguments: {columns: [contestant, probe, split, stratum]}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: stratum, data_type: varchar, description: "{{ doc('sportsd_stratum') }}"}
      - {name: is_headline, data_type: boolean, description: "{{ doc('sportsd_is_headline') }}"}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: n_events, data_type: bigint, description: "The number of events scored."}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: coverage, data_type: double, description: "{{ doc('sportsd_coverage') }}"}
      - {name: regret, data_type: double, description: "Regret, or its mean: `v_optimal - ev`. Lower is better."}
      - {name: regret_se, data_type: double, description: "{{ doc('sportsd_regret_se') }}"}
      - {name: regret_low, data_type: double, description: "{{ doc('sportsd_regret_low') }}"}
      - {name: regret_high, data_type: double, description: "{{ doc('sportsd_regret_high') }}"}
      - {name: skill, data_type: double, description: "{{ doc('sportsd_skill') }}"}
      - {name: skill_se, data_type: double, description: "{{ doc('sportsd_skill_se') }}"}
      - {name: skill_low, data_type: double, description: "{{ doc('sportsd_skill_low') }}"}
      - {name: skill_high, data_type: double, description: "{{ doc('sportsd_skill_high') }}"}
      - {name: accuracy, data_type: double, description: "{{ doc('sportsd_accuracy') }}"}
      - {name: accuracy_se, data_type: double, description: "{{ doc('sportsd_accuracy_se') }}"}
      - {name: accuracy_low, data_type: double, description: "{{ doc('sportsd_accuracy_low') }}"}
      - {name: accuracy_high, data_type: double, description: "{{ doc('sportsd_accuracy_high') }}"}
      - {name: regret_answered, data_type: double, description: "{{ doc('sportsd_regret_answered') }}"}
      - {name: skill_answered, data_type: double, description: "{{ doc('sportsd_skill_answered') }}"}
      - {name: accuracy_answered, data_type: double, description: "{{ doc('sportsd_accuracy_answered') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
      - {name: n_no_choice_events, data_type: bigint, description: "{{ doc('sportsd_n_no_choice_events') }}"}
