models:
  - name: probe_agreement
    description: >-
      One row per model, condition, pair of rated probes, and split or `all`: how alike the two order an event's
      options, over the events where their rank correlation is defined.
    data_tests:
      - grain: {name: probe_agreement_grain, arguments: {columns: [contestant, probe_a, probe_b, split], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe_a, data_type: varchar, description: "The probe that comes first by name."}
      - {name: probe_b, data_type: varchar, description: "The other probe."}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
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
      - {name: same_top_rate, data_type: double, description: "The chance that both put the same option first, when each breaks its ties at random."}
      - {name: same_top_rate_se, data_type: double, description: "The game-clustered standard error of `same_top_rate`. NULL with one game."}
      - {name: same_top_rate_low, data_type: double, description: "The lower end of the 95% interval of `same_top_rate`."}
      - {name: same_top_rate_high, data_type: double, description: "The upper end of the 95% interval of `same_top_rate`."}
      - {name: chance_same_top_rate, data_type: double, description: "`same_top_rate` for unrelated probes."}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
