models:
  - name: ratings
    description: >-
      One row per model, condition, probe, event and offered action: what each response file says.
    data_tests:
      - grain: {name: ratings_grain, arguments: {columns: [contestant, probe, split, uid, action], max_models: 2}}
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: action, data_type: varchar, description: "{{ doc('sportsd_action') }}"}
      - {name: rating, data_type: double, description: "The number that the file gives. NULL where it only lists or picks actions."}
      - {name: rank, data_type: bigint, description: "The action's place in the probe, best first. Equal ratings share a place."}
