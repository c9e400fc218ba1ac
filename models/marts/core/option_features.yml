models:
  - name: option_features
    description: >-
      One row per option (split, uid, action) in `answer_key/<split>_option_features.csv`. Empty without that file.
    data_tests:
      - grain: {name: option_features_grain, arguments: {columns: [split, uid, action]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: action, data_type: varchar, description: "{{ doc('sportsd_action') }}"}
      - {name: success_probability, data_type: double, description: "The probability that the pass is completed, or the shot scores."}
      - {name: success_value, data_type: double, description: "The option's value if it succeeds."}
      - {name: failure_value, data_type: double, description: "The option's value if it fails."}
      - {name: target_x, data_type: double, description: "The target's position in metres, with the attack towards 105."}
      - {name: target_y, data_type: double, description: "The target's position in metres, from 0 to 68."}
      - {name: offside_line, data_type: double, description: "The x of the offside line, in metres. NULL for a shot, or if the file does not say."}
      - {name: offside_margin, data_type: double, description: "How far the teammate is beyond that line, in metres. Negative is onside."}
