models:
  - name: int_matched_responses
    description: >-
      The staged responses with their events. `rating_indices` has, for each of the event's options, the index of its
      rating in `numbers`. Rows with `is_regular` go straight to `int_answers`, and the others to
      `int_reshaped_ratings`. It is NULL for a row with no event or no probe.

unit_tests:
  - name: only_exact_distinct_labels_with_finite_ratings_are_regular
    model: int_matched_responses
    given:
      - input: ref('stg_sportsd__responses')
        format: sql
        rows: |
          select *, 'men' as split, 'q3_ev' as probe, 'object' as shape, null::varchar as error_message
          from (values
            (1, 'u1', ['B', 'A'], [0.5, 0.25]::double[]),
            (2, 'u1', ['b', 'A'], [0.5, 0.25]),
            (3, 'u1', ['A', 'A'], [0.5, 0.25]),
            (4, 'u1', ['A', 'B'], [0.5, 'inf'::double]),
            (5, 'u1', ['A', 'B'], [2, 1]),
            (6, 'unknown', ['A', 'B'], [0.5, 0.25])
          ) as given (run_id, uid, labels, numbers)
      - input: ref('int_events')
        format: sql
        rows: |
          select 'men' as split, 'u1' as uid, 1 as event_id, ['A', 'B'] as actions
    expect:
      rows:
        - {run_id: 1, is_regular: true, rating_indices: '[2, 1]'}
        - {run_id: 2, is_regular: false, rating_indices: '[2, NULL]'}
        - {run_id: 3, is_regular: false, rating_indices: '[1, NULL]'}
        - {run_id: 4, is_regular: false, rating_indices: '[1, 2]'}
        - {run_id: 5, is_regular: false, rating_indices: '[1, 2]'}
        - {run_id: 6, is_regular: null, rating_indices: null}
