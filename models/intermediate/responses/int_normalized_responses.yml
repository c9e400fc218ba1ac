models:
  - name: int_normalized_responses
    description: >-
      The last step for irregular responses. Their usable ratings are collected into the columns of a regular response,
      so that `int_answers` has one rule for both.

unit_tests:
  - name: usable_ratings_keep_file_order_and_align_to_the_options
    model: int_normalized_responses
    given:
      - input: ref('int_resolved_ratings')
        format: sql
        rows: |
          select *, 1 as run_id, 'men' as split, 'q3_ev' as probe, 1 as event_id, 'object' as shape
          from (values (3, 'A', 0.25::double, true), (2, 'B', null, false), (1, 'C', 0.5, true))
            as given (rating_index, action, number, is_usable)
      - input: ref('int_events')
        format: sql
        rows: |
          select 1 as event_id, ['A', 'B', 'C'] as actions
    expect:
      rows:
        - {labels: '[C, A]', numbers: '[0.5, 0.25]', rating_indices: '[2, NULL, 1]', has_non_number: true}
