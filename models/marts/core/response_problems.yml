models:
  - name: response_problems
    description: >-
      One row per problem in a response file: a rating that was ignored, an unanswered event, or an unknown uid.
    data_tests:
      - grain: {name: response_problems_grain, arguments: {columns: [contestant, file, problem], nullable_columns: [uid, probe, label], max_models: 2}}
    columns:
      - {name: file, data_type: varchar, description: "The response file."}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: problem, data_type: varchar, description: "The kind of problem, from the `problems` seed."}
      - {name: label, data_type: varchar, description: "The label that was left out, if there is one."}
      - {name: detail, data_type: varchar, description: "The problem in words, with the entry."}
