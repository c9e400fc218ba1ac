models:
  - name: leaderboard
    description: >-
      One row per contestant and split or `all`, on its headline probe, ranked by mean regret. Three files define the
      result. `models/marts/core/options.sql` defines the regret, skill and accuracy of every option.
      `macros/scoring/pick_answers.sql` turns a probe's ratings into an answer: the options that it rates highest, which
      score their mean. `macros/statistics/estimate_means.sql` averages those scores over events.
    data_tests:
      - grain: {name: leaderboard_grain, arguments: {columns: [split, contestant]}}
    columns:
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: rank, data_type: bigint, description: "The rank by regret. Equal regret shares one. NULL for baselines and partial runs."}
      - {name: rank_best, data_type: bigint, description: "The best rank that `comparisons` allows. NULL past `sportsd_max_compared` contestants."}
      - {name: rank_worst, data_type: bigint, description: "The worst rank that `comparisons` allows. NULL past `sportsd_max_compared` contestants."}
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: probe, data_type: varchar, description: "{{ doc('sportsd_probe') }}"}
      - {name: is_partial, data_type: boolean, description: "{{ doc('sportsd_is_partial') }}"}
      - {name: n_events, data_type: bigint, description: "The number of events scored."}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: coverage, data_type: double, description: "{{ doc('sportsd_coverage') }}"}
      - {name: regret, data_type: double, description: "Mean regret. An option's regret is `v_optimal - ev`, defined in `models/marts/core/options.sql`. Lower is better."}
      - {name: regret_se, data_type: double, description: "{{ doc('sportsd_regret_se') }}"}
      - {name: regret_low, data_type: double, description: "{{ doc('sportsd_regret_low') }}"}
      - {name: regret_high, data_type: double, description: "{{ doc('sportsd_regret_high') }}"}
      - {name: skill, data_type: double, description: "{{ doc('sportsd_skill') }}"}
      - {name: skill_se, data_type: double, description: "{{ doc('sportsd_skill_se') }}"}
      - {name: skill_low, data_type: double, description: "{{ doc('sportsd_skill_low') }}"}
      - {name: skill_high, data_type: double, description: "{{ doc('sportsd_skill_high') }}"}
      - {name: accuracy, data_type: double, description: "{{ doc('sportsd_accuracy') }}"}
      - {name: accuracy_se, data_type: double, description: "{{ doc('sportsd_accuracy_se') }}"}
      - {name: accuracy_low, data_type: double, description: "{{ doc('sportsd_accuracy_low') }}"}
      - {name: accuracy_high, data_type: double, description: "{{ doc('sportsd_accuracy_high') }}"}
      - {name: regret_answered, data_type: double, description: "{{ doc('sportsd_regret_answered') }}"}
      - {name: skill_answered, data_type: double, description: "{{ doc('sportsd_skill_answered') }}"}
      - {name: accuracy_answered, data_type: double, description: "{{ doc('sportsd_accuracy_answered') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
      - {name: n_no_choice_events, data_type: bigint, description: "{{ doc('sportsd_n_no_choice_events') }}"}
