models:
  - name: int_unanswered_events
    description: >-
      The events that score as a random pick because the file does not state the probe, each with the cause in
      `problem`. A partial file is not charged for events that it has no entry for.

unit_tests:
  - name: only_a_complete_file_is_charged_for_a_missing_entry
    model: int_unanswered_events
    given:
      - input: ref('int_run_probes')
        format: sql
        rows: |
          select *, 'men' as split, 'q3_ev' as probe, 1 as n_unanswered_events, null::varchar as error_message
          from (values (1, true), (2, false)) as given (run_id, covers_split)
      - input: ref('int_matched_responses')
        format: sql
        rows: |
          select *, 'men' as split, true as is_first_probe, null::varchar as probe_json
          from (values (1, 1, 'q3_ev', 'object'), (1, 2, 'q1_prob', 'object'), (2, 1, null, 'refused'))
            as given (run_id, event_id, probe, shape)
      - input: ref('int_events')
        format: sql
        rows: |
          select 'men' as split, 'u' || range as uid, range as event_id from range(1, 4)
    expect:
      rows:
        - {run_id: 1, event_id: 2, problem: missing_probe}
        - {run_id: 1, event_id: 3, problem: missing_entry}
        - {run_id: 2, event_id: 1, problem: refused}
