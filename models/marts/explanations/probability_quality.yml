models:
  - name: probability_quality
    description: >-
      One row per model and condition with a `q1_prob`, and split or `all`. Where `q1_prob` is a distribution over the
      options it has expected regret and a Brier score. Otherwise it is read as a chance of success, and `q3_ev` is
      compared with `q1_prob * q2_value`. The other reading's columns are NULL. Percentages count as fractions.
    data_tests:
      - grain: {name: probability_quality_grain, arguments: {columns: [contestant, split], max_models: 2}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: sums_to_one_share, data_type: double, description: "The share of the run's rated events, in all splits, whose `q1_prob` sums to within 10% of 1 or of 100."}
      - {name: is_distribution, data_type: boolean, description: "Whether that share is at least 0.9. NULL if `q1_prob` has no numbers."}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_undefined, data_type: bigint, description: "{{ doc('sportsd_n_undefined') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: expected_regret, data_type: double, description: "Mean regret of an action drawn from the normalised `q1_prob`."}
      - {name: expected_regret_se, data_type: double, description: "The game-clustered standard error of `expected_regret`. NULL with one game."}
      - {name: expected_regret_low, data_type: double, description: "The lower end of the 95% interval of `expected_regret`."}
      - {name: expected_regret_high, data_type: double, description: "The upper end of the 95% interval of `expected_regret`."}
      - {name: uniform_regret, data_type: double, description: "`expected_regret` with equal probabilities."}
      - {name: brier, data_type: double, description: "The mean Brier score against the optimal action, from 0 (best) to 2."}
      - {name: brier_se, data_type: double, description: "The game-clustered standard error of `brier`. NULL with one game."}
      - {name: brier_low, data_type: double, description: "The lower end of the 95% interval of `brier`."}
      - {name: brier_high, data_type: double, description: "The upper end of the 95% interval of `brier`."}
      - {name: uniform_brier, data_type: double, description: "`brier` with equal probabilities."}
      - {name: product_spearman, data_type: double, description: "The mean over events of Spearman's correlation of `q3_ev` with `q1_prob * q2_value`."}
      - {name: product_spearman_se, data_type: double, description: "The game-clustered standard error of `product_spearman`. NULL with one game."}
      - {name: product_spearman_low, data_type: double, description: "The lower end of the 95% interval of `product_spearman`."}
      - {name: product_spearman_high, data_type: double, description: "The upper end of the 95% interval of `product_spearman`."}
      - {name: product_error, data_type: double, description: "The mean over those events of the mean absolute difference between the two."}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
