models:
  - name: scores
    description: >-
      One row per contestant, probe and event.
    data_tests:
      - grain: {name: scores_grain, arguments: {columns: [contestant, probe, split, uid], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: is_headline, data_type: boolean, description: "{{ doc('sportsd_is_headline') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: game, data_type: varchar, description: "{{ doc('sportsd_game') }}"}
      - {name: stratum, data_type: varchar, description: "{{ doc('sportsd_stratum') }}"}
      - {name: status, data_type: varchar, description: "`answered`; or `invalid` or `missing`, which are scored as a random pick."}
      - {name: answer, data_type: varchar, description: "The action rated highest, or tied actions joined by commas. NULL unless answered."}
      - {name: answer_actions, data_type: "varchar[]", description: "The actions whose scores are averaged: every option unless answered."}
      - {name: n_tied, data_type: bigint, description: "The number of `answer_actions`."}
      - {name: regret, data_type: double, description: "Regret, or its mean: `v_optimal - ev`. Lower is better."}
      - {name: skill, data_type: double, description: "{{ doc('sportsd_skill') }}"}
      - {name: accuracy, data_type: double, description: "{{ doc('sportsd_accuracy') }}"}
