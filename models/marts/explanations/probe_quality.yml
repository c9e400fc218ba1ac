models:
  - name: probe_quality
    description: >-
      One row per model, condition, rated probe, and split or `all`: how well the probe orders an event's options by
      `ev`. It is undefined for an event with under two rated options, or with equal values throughout on either side.
    data_tests:
      - grain: {name: probe_quality_grain, arguments: {columns: [contestant, probe, split], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: is_headline, data_type: boolean, description: "{{ doc('sportsd_is_headline') }}"}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_undefined, data_type: bigint, description: "{{ doc('sportsd_n_undefined') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: spearman, data_type: double, description: "{{ doc('sportsd_spearman') }}"}
      - {name: spearman_se, data_type: double, description: "{{ doc('sportsd_spearman_se') }}"}
      - {name: spearman_low, data_type: double, description: "{{ doc('sportsd_spearman_low') }}"}
      - {name: spearman_high, data_type: double, description: "{{ doc('sportsd_spearman_high') }}"}
      - {name: kendall, data_type: double, description: "{{ doc('sportsd_kendall') }}"}
      - {name: kendall_se, data_type: double, description: "{{ doc('sportsd_kendall_se') }}"}
      - {name: kendall_low, data_type: double, description: "{{ doc('sportsd_kendall_low') }}"}
      - {name: kendall_high, data_type: double, description: "{{ doc('sportsd_kendall_high') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
