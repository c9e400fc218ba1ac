models:
  - name: events
    description: >-
      One row per event (split, uid).
    data_tests:
      - grain: {name: events_grain, arguments: {columns: [split, uid]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: game, data_type: varchar, description: "{{ doc('sportsd_game') }}"}
      - {name: stratum, data_type: varchar, description: "{{ doc('sportsd_stratum') }}"}
      - {name: minute, data_type: integer, description: "The minute of the game."}
      - {name: n_options, data_type: bigint, description: "{{ doc('sportsd_n_options') }}"}
      - {name: has_shot, data_type: boolean, description: "Whether a shot is one of them."}
      - {name: v_optimal, data_type: double, description: "{{ doc('sportsd_v_optimal') }}"}
      - {name: v_chance, data_type: double, description: "{{ doc('sportsd_v_chance') }}"}
      - {name: margin, data_type: double, description: "The top `ev` minus the next one. NULL for a single option."}
      - {name: human_action, data_type: varchar, description: "{{ doc('sportsd_human_action') }}"}
      - {name: realized_v_optimal, data_type: double, description: "The key's `V_optimal`. It can be on another scale than `ev`, and enters no score."}
      - {name: realized_v_human, data_type: double, description: "The key's `V_human`. It enters no score."}
      - {name: realized_delta, data_type: double, description: "The key's `Delta`. It enters no score."}
      - {name: actor_x, data_type: double, description: "The ball's position along the pitch, as the key gives it."}
      - {name: actor_y, data_type: double, description: "The ball's position across the pitch, as the key gives it."}
      - {name: pitch_x, data_type: double, description: "The ball's position in metres, from 0 to 105, with the attack towards 105. NULL if unknown."}
      - {name: pitch_y, data_type: double, description: "The ball's position in metres, from 0 on the attacker's right to 68 on the left. NULL if unknown."}
      - {name: attack_dir, data_type: varchar, description: "The key's `attack_dir`."}
      - {name: mirrored, data_type: boolean, description: "The key's `mirrored`."}
      - {name: event_uuid, data_type: varchar, description: "StatsBomb's id for the event."}
      - {name: map_path, data_type: varchar, description: "The action map, from `release.folder`."}
      - {name: has_map, data_type: boolean, description: "Whether the map was there at the build."}
      - {name: clip_path, data_type: varchar, description: "The clip, from `release.folder`."}
      - {name: has_clip, data_type: boolean, description: "Whether the clip was there at the build."}
      - {name: frame_paths, data_type: "varchar[]", description: "The frames that were there at the build, in order, from `release.folder`."}
      - {name: n_frames, data_type: bigint, description: "The number of frames that the manifest states, or else that were found."}
      - {name: sd, data_type: double, description: "The key's `sd`. It enters no score."}
      - {name: stability, data_type: double, description: "In a generated release, the share of refits that keep the best action. Otherwise NULL."}
      - {name: game_name, data_type: varchar, description: "The game as people name it, where the key gives it."}
      - {name: team_name, data_type: varchar, description: "The team on the ball, where the key gives it."}
      - {name: player_name, data_type: varchar, description: "The player on the ball, where the key gives it."}
      - {name: stimulus_hash, data_type: varchar, description: "A hash of the event's letters and of whom they name. It does not depend on the values."}
