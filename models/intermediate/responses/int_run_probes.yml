models:
  - name: int_run_probes
    description: >-
      What is decided for a whole file: which probes are scored, which one is the headline, whether a probe holds ranks,
      and whether the file covers its split or is partial.

unit_tests:
  - name: a_file_with_95_percent_of_its_split_covers_it
    model: int_run_probes
    given:
      - input: ref('int_matched_responses')
        format: sql
        rows: |
          select run_id, unnest(range(n_entries)) as event_id, 'u' as uid, 'men' as split, 'q3_ev' as probe,
            'object' as shape, 2 as n_labels, true as is_first_probe, '' as probe_json, null::varchar as error_message
          from (values (1, 19), (2, 18)) as given (run_id, n_entries)
      - input: ref('int_rankings')
        format: sql
        rows: |
          select 2 as run_id, 'men' as split, 'q3_ev' as probe, '' as example from range(10)
      - input: ref('int_reference_answers')
        format: sql
        rows: |
          select 0 as run_id, 'men' as split, 'choice' as probe where false
      - input: ref('int_group_sizes')
        format: sql
        rows: |
          select 'men' as split, 'all' as stratum, 20 as n_key_events
    expect:
      rows:
        - {run_id: 1, probe: q3_ev, covers_split: true, n_unanswered_events: 1, holds_ranks: false}
        - {run_id: 2, probe: q3_ev, covers_split: false, n_unanswered_events: 0, holds_ranks: true}
