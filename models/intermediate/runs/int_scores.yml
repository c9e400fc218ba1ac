models:
  - name: int_scores
    description: >-
      One row per contestant, probe and event. Regret, skill and accuracy are the means, over the answer's picks, of the
      values that `models/marts/core/options.sql` defines.

# Values are exact in binary, because dbt compares doubles exactly.
unit_tests:
  - name: an_answer_scores_the_mean_of_its_picks_and_no_answer_the_mean_of_all
    model: int_scores
    given:
      - input: ref('int_answers')
        format: sql
        rows: |
          select *, 'q3_ev' as probe, 'men' as split, 1 as event_id, 'answered' as status
          from (values (1, [2]), (2, [1, 2]), (3, null)) as given (run_id, picks)
      - input: ref('int_events')
        format: sql
        rows: |
          select
            1 as event_id, 1 as game_id, 'low_vaep' as stratum, false as has_no_choice,
            [0, 0.125, 0.25, 0.625] as regret_list, [1, 0.5, 0, -1.5] as skill_list, [1, 0, 0, 0] as accuracy_list,
            0 as player_regret, 1 as player_skill, 1 as player_accuracy
    expect:
      rows:
        - {run_id: 1, regret: 0.125, skill: 0.5, accuracy: 0}
        - {run_id: 2, regret: 0.0625, skill: 0.75, accuracy: 0.5}
        - {run_id: 3, regret: 0.25, skill: 0, accuracy: 0.25}
