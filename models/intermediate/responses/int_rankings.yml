models:
  - name: int_rankings
    description: >-
      The responses whose numbers could be ranks. `int_run_probes` counts them to decide whether a probe holds ranks.

unit_tests:
  - name: ranks_are_detected_from_either_base_and_with_ties
    model: int_rankings
    given:
      - input: ref('int_resolved_ratings')
        format: sql
        rows: |
          select run_id, unnest(numbers)::double as number, 'men' as split, 'q3_ev' as probe, 1 as event_id,
            'object' as shape, '' as example, false as is_named_rank
          from (values (1, [2, 1, 3]), (2, [0, 2, 1]), (3, [1.5, 1.5, 3]), (4, [0, 1, 0]), (5, [1, 2, 7]))
            as given (run_id, numbers)
    expect:
      rows:
        - {run_id: 1}
        - {run_id: 2}
        - {run_id: 3}
