models:
  - name: int_answers
    description: >-
      One row per contestant, probe and event. `picks` is the answer: the positions of the offered actions that the
      probe rates highest, or NULL if it rates none. `by_option` holds the ratings in the order of the event's options.
      Only new or changed runs are loaded.

# `dbt build` runs this with the user's settings, so it has no ties and no ranks.
unit_tests:
  - name: the_answer_is_the_offered_action_with_the_highest_rating
    model: int_answers
    given:
      - input: ref('int_matched_responses')
        format: sql
        rows: |
          select 1 as run_id, 'men' as split, 'q3_ev' as probe, 1 as event_id, 'object' as shape, true as is_regular,
            [0.5, 0.25] as numbers, [2, 1] as rating_indices
      - input: ref('int_normalized_responses')
        format: sql
        rows: |
          select *, 1 as run_id, 'men' as split, 'q3_ev' as probe, 'object' as shape, true as has_non_number
          from (values (2, [-1], [1, null]), (3, null, [null, null])) as given (event_id, numbers, rating_indices)
      - input: ref('int_run_probes')
        format: sql
        rows: |
          select 1 as run_id, 'men' as split, 'q3_ev' as probe, false as holds_ranks
      - input: ref('int_unanswered_events')
        format: sql
        rows: |
          select 1 as run_id, 'men' as split, 'q3_ev' as probe, 4 as event_id, 'missing_entry' as problem
      - input: ref('int_reference_answers')
        format: sql
        rows: |
          select 0 as run_id where false
    expect:
      rows:
        - {event_id: 1, status: answered, picks: '[2]'}
        - {event_id: 2, status: answered, picks: '[1]'}
        - {event_id: 3, status: invalid, picks: null}
        - {event_id: 4, status: missing, picks: null}
