models:
  - name: experiment_metrics
    description: >-
      One row per experiment, checkpoint_step, condition and split or `all`, on each run's headline probe. Repeats are
      averaged within each event, and the intervals cover both games and repeats. A difference is the experiment minus
      the players, and its p-value is not adjusted.
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: experiment, data_type: varchar, description: "{{ doc('sportsd_experiment') }}"}
      - {name: checkpoint_step, data_type: bigint, description: "{{ doc('sportsd_checkpoint_step') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: split, data_type: varchar, description: "{{ doc('sportsd_split') }}"}
      - {name: is_last_checkpoint, data_type: boolean, description: "Whether this checkpoint is the result of the experiment in this condition: the latest at which a majority of repeats have every split. It is the same one in every split."}
      - {name: probe, data_type: varchar, description: "The repeats' headline probe, or several with commas between if they differ."}
      - {name: n_repeats, data_type: bigint, description: "The number of runs that are averaged."}
      - {name: n_partial_repeats, data_type: bigint, description: "How many of them are partial runs, which count on their own events only."}
      - {name: n_events, data_type: bigint, description: "{{ doc('sportsd_n_events') }}"}
      - {name: n_games, data_type: bigint, description: "{{ doc('sportsd_n_games') }}"}
      - {name: regret, data_type: double, description: "{{ doc('sportsd_regret') }}"}
      - {name: regret_se, data_type: double, description: "The standard error of `regret`, over games and repeats. NULL with one game."}
      - {name: regret_low, data_type: double, description: "{{ doc('sportsd_regret_low') }}"}
      - {name: regret_high, data_type: double, description: "{{ doc('sportsd_regret_high') }}"}
      - {name: skill, data_type: double, description: "{{ doc('sportsd_skill') }}"}
      - {name: skill_se, data_type: double, description: "The standard error of `skill`, over games and repeats. NULL with one game."}
      - {name: skill_low, data_type: double, description: "{{ doc('sportsd_skill_low') }}"}
      - {name: skill_high, data_type: double, description: "{{ doc('sportsd_skill_high') }}"}
      - {name: accuracy, data_type: double, description: "{{ doc('sportsd_accuracy') }}"}
      - {name: accuracy_se, data_type: double, description: "The standard error of `accuracy`, over games and repeats. NULL with one game."}
      - {name: accuracy_low, data_type: double, description: "{{ doc('sportsd_accuracy_low') }}"}
      - {name: accuracy_high, data_type: double, description: "{{ doc('sportsd_accuracy_high') }}"}
      - {name: regret_repeat_sd, data_type: double, description: "The sample standard deviation of the repeats' mean regret. NULL with one repeat."}
      - {name: regret_df, data_type: bigint, description: "The degrees of freedom of the interval of `regret`."}
      - {name: regret_diff, data_type: double, description: "{{ doc('sportsd_regret_diff') }}"}
      - {name: regret_diff_se, data_type: double, description: "The standard error of `regret_diff`, over games and repeats. NULL with one game."}
      - {name: regret_diff_low, data_type: double, description: "{{ doc('sportsd_regret_diff_low') }}"}
      - {name: regret_diff_high, data_type: double, description: "{{ doc('sportsd_regret_diff_high') }}"}
      - {name: skill_diff, data_type: double, description: "{{ doc('sportsd_skill_diff') }}"}
      - {name: skill_diff_se, data_type: double, description: "The standard error of `skill_diff`, over games and repeats. NULL with one game."}
      - {name: skill_diff_low, data_type: double, description: "{{ doc('sportsd_skill_diff_low') }}"}
      - {name: skill_diff_high, data_type: double, description: "{{ doc('sportsd_skill_diff_high') }}"}
      - {name: accuracy_diff, data_type: double, description: "{{ doc('sportsd_accuracy_diff') }}"}
      - {name: accuracy_diff_se, data_type: double, description: "The standard error of `accuracy_diff`, over games and repeats. NULL with one game."}
      - {name: accuracy_diff_low, data_type: double, description: "{{ doc('sportsd_accuracy_diff_low') }}"}
      - {name: accuracy_diff_high, data_type: double, description: "{{ doc('sportsd_accuracy_diff_high') }}"}
      - {name: p_value, data_type: double, description: "The two-sided p-value of `regret_diff`, over games and repeats."}
      - {name: mde, data_type: double, description: "{{ doc('sportsd_mde') }}"}
      - {name: has_few_games, data_type: boolean, description: "{{ doc('sportsd_has_few_games') }}"}
      - {name: has_zero_variance, data_type: boolean, description: "{{ doc('sportsd_has_zero_variance') }}"}
      - {name: verdict, data_type: varchar, description: "`better` or `worse` than the players where `p_value` is at most 0.05, else `unclear`; `untested` with no p-value."}
      - {name: step_label, data_type: varchar, description: "The step as text. It is a range, such as `498-503`, in the row that pools repeats which end within 5% of each other. That row has no `checkpoint_step`."}
      - {name: contestants, data_type: "varchar[]", description: "The runs that are averaged."}
      - {name: note, data_type: varchar, description: "The repeats, later steps and runs that the row omits, and its partial repeats. NULL if there are none."}
