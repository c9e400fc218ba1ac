models:
  - name: replies
    description: >-
      One row per contestant and event (contestant, split, uid) with what the model wrote. It joins to `scores`.
    data_tests:
      - grain: {name: replies_grain, arguments: {columns: [contestant, split, uid], max_models: 2}}
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: text, data_type: varchar, description: "The reply. NULL where only a response file's `reasoning` is known."}
      - {name: reasoning, data_type: varchar, description: "The reasoning that the provider returned apart from the reply, or a response file's `reasoning` field."}
      - {name: stop_reason, data_type: varchar, description: "Why the reply ended, such as `stop` or `max_tokens`."}
      - {name: output_tokens, data_type: bigint, description: "The tokens that the provider reported for the reply."}
