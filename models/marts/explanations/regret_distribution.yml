models:
  - name: regret_distribution
    description: >-
      One row per contestant, split or `all`, and distinct regret, on the headline probe: the survival function of the
      contestant's regret over events.
    data_tests:
      - grain: {name: regret_distribution_grain, arguments: {columns: [contestant, split, regret], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: regret, data_type: double, description: "The regret of an action that the contestant picks."}
      - {name: n_events, data_type: double, description: "The number of events with this regret. The actions of a tied or missing answer each count in part."}
      - {name: share_above, data_type: double, description: "The share of the contestant's events with a higher regret."}
