models:
  - name: positions
    description: >-
      One row per visible player (split, uid, player_index) in `answer_key/<split>_positions.csv`. Empty without that file.
    data_tests:
      - grain: {name: positions_grain, arguments: {columns: [split, uid, player_index]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: player_index, data_type: integer, description: "The player's index within the event, in file order."}
      - {name: role, data_type: varchar, description: "`actor`, `teammate`, `opponent`, or `keeper` for the opposing goalkeeper."}
      - {name: action, data_type: varchar, description: "The pass to this teammate, or NULL if that is not an option."}
      - {name: pitch_x, data_type: double, description: "The player's position in metres, with the attack towards 105."}
      - {name: pitch_y, data_type: double, description: "The player's position in metres, from 0 to 68."}
      - {name: is_keeper, data_type: boolean, description: "Whether the player is either team's goalkeeper. NULL if the file does not say."}
