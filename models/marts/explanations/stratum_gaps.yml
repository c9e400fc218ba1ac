models:
  - name: stratum_gaps
    description: >-
      One row per model or baseline, probe, split or `all`, and stratum. The difference is contestant minus players. It is
      biased by how strata are defined, so it has no p-value.
    data_tests:
      - grain: {name: stratum_gaps_grain, arguments: {columns: [contestant, probe, split, stratum]}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: stratum, data_type: varchar, description: "{{ doc('sportsd_stratum') }}"}
      - {name: stratum_order, data_type: integer, description: "1 for the low stratum, up to 3 for the high one."}
      - {name: is_headline, data_type: boolean, description: "{{ doc('sportsd_is_headline') }}"}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: regret, data_type: double, description: "{{ doc('sportsd_regret') }}"}
      - {name: player_regret, data_type: double, description: "{{ doc('sportsd_player_regret') }}"}
      - {name: regret_diff, data_type: double, description: "The difference in mean regret. The relation's description gives its direction."}
      - {name: regret_diff_se, data_type: double, description: "{{ doc('sportsd_regret_diff_se') }}"}
      - {name: regret_diff_low, data_type: double, description: "{{ doc('sportsd_regret_diff_low') }}"}
      - {name: regret_diff_high, data_type: double, description: "{{ doc('sportsd_regret_diff_high') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
      - {name: caveat, data_type: varchar, description: "Why the difference carries no verdict. Show it wherever the difference is shown."}
