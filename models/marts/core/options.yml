models:
  - name: options
    description: >-
      One row per candidate action (split, uid, action), with the score of choosing it. This model defines regret,
      skill and accuracy.
    data_tests:
      - grain: {name: options_grain, arguments: {columns: [split, uid, action]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: uid, data_type: varchar, description: "{{ doc('sportsd_uid') }}"}
      - {name: game, data_type: varchar, description: "{{ doc('sportsd_game') }}"}
      - {name: stratum, data_type: varchar, description: "{{ doc('sportsd_stratum') }}"}
      - {name: action, data_type: varchar, description: "{{ doc('sportsd_action') }}"}
      - {name: action_type, data_type: varchar, description: "`pass` or `shot`."}
      - {name: ev, data_type: double, description: "The action's expected value."}
      - {name: v_optimal, data_type: double, description: "{{ doc('sportsd_v_optimal') }}"}
      - {name: v_chance, data_type: double, description: "{{ doc('sportsd_v_chance') }}"}
      - {name: regret, data_type: double, description: "Regret, or its mean: `v_optimal - ev`. Lower is better."}
      - {name: skill, data_type: double, description: "{{ doc('sportsd_skill') }}"}
      - {name: accuracy, data_type: double, description: "{{ doc('sportsd_accuracy') }}"}

# Values are exact in binary, because dbt compares doubles exactly.
unit_tests:
  - name: options_are_scored_against_their_own_event
    model: options
    given:
      - input: ref('stg_sportsd__options')
        format: sql
        rows: |
          select *, 'pass' as action_type
          from (values
            ('men', 'e', 'A', 0.5::double), ('men', 'e', 'B', 0.375), ('men', 'e', 'C', -0.125),
            ('women', 'e', 'A', 0.7), ('women', 'e', 'B', 0.7), ('women', 'e', 'C', 0.7),
            ('men', 'not_an_event', 'A', 1)
          ) as given (split, uid, action, ev)
      - input: ref('sportsd', 'int_selected_events')
        format: sql
        rows: |
          select *, 'e' as uid, 'g' as game, 'low_vaep' as stratum
          from (values ('men', 0.5::double, 0.25::double), ('women', 0.7, 0.7)) as given (split, v_optimal, v_chance)
    expect:
      rows:
        - {split: men, action: A, regret: 0, skill: 1, accuracy: 1}
        - {split: men, action: B, regret: 0.125, skill: 0.5, accuracy: 0}
        - {split: men, action: C, regret: 0.625, skill: -1.5, accuracy: 0}
        - {split: women, action: A, regret: 0, skill: 1, accuracy: 1}
        - {split: women, action: B, regret: 0, skill: 1, accuracy: 1}
        - {split: women, action: C, regret: 0, skill: 1, accuracy: 1}
