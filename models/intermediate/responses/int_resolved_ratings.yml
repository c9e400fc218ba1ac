models:
  - name: int_resolved_ratings
    description: >-
      The third step for irregular responses. A label is matched exactly, then normalised, then through
      `sportsd_aliases`. A rating that `is_usable` has an `action` and no `problem`.

unit_tests:
  - name: a_label_resolves_to_an_option_that_is_rated_once
    model: int_resolved_ratings
    given:
      - input: ref('int_parsed_ratings')
        format: sql
        rows: |
          select *, 1 as run_id, 'q3_ev' as probe, 1 as event_id, 'object' as shape
          from (values (1, 'pass to a', 0.5), (2, 'B', 0.5), (3, '(b)', 0.25), (4, 'shot', null))
            as given (rating_index, label, number)
      - input: ref('int_events')
        format: sql
        rows: |
          select 1 as event_id, ['A', 'B', 'SHOOT'] as actions, actions as labels, 3 as shot_position
      - input: ref('int_key_events')
        format: sql
        rows: |
          select ['A', 'B', 'SHOOT'] as labels
    expect:
      rows:
        - {rating_index: 1, action: A, problem: null, is_usable: true}
        - {rating_index: 2, action: B, problem: rated_twice, is_usable: false}
        - {rating_index: 3, action: B, problem: rated_twice, is_usable: false}
        - {rating_index: 4, action: SHOOT, problem: not_a_number, is_usable: false}
