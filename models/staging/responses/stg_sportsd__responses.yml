models:
  - name: stg_sportsd__responses
    description: >-
      The response files, flattened: one row per run, uid and probe, with labels and numbers as the file states them. An
      entry with no probe, and a file with no entry, each have one row. Only new or changed runs are loaded.
    columns:
      - name: run_id
        description: A hash of the run's name and of its files' content.
      - name: run_name
        description: The file name without `responses_` and its extension.
      - name: split
        description: The split that the file belongs to.
      - name: uid
        description: The entry's uid, trimmed and in Unicode NFC. It need not be in the answer key.
      - name: probe
        description: q3_ev, q1_prob, q2_value, or choice for an entry that is one action. NULL if the entry states none.
      - name: is_first_probe
        description: True on exactly one row of each entry.
      - name: shape
        description: >-
          How the probe is written: object (label to number), order (a list of actions), items (a list of pairs or
          objects) or pick. Otherwise why it has no ratings: missing, unreadable, too_long, refused, truncated or
          unparsed.
      - name: labels
        description: The labels in file order, not normalised. For `items`, each item's JSON.
      - name: numbers
        description: >-
          The rating of each label, or NULL where it is not a plain number. An order or a pick counts down to 1.
      - name: probe_json
        description: The probe's JSON. NULL where `labels` and `numbers` hold all of it.
      - name: error_message
        description: Why the file cannot be scored, or NULL.

unit_tests:
  - name: an_entry_has_a_row_for_each_probe_and_an_invalid_file_has_one
    model: stg_sportsd__responses
    given:
      - input: ref('stg_sportsd__documents')
        format: sql
        rows: |
          select *, 'm' as run_name, 'men' as split,
            null::varchar as q1_prob_list, null::varchar as q2_value_list, null::varchar as error_message
          from (values
            (1, '{" u1 ": {"q3_ev": {"B": 0.5, "A": 0.25}, "q1_prob": {"B": 1}}, "u2": "A", "u3": null}', null, null),
            (2, '{"u1": "A", "u1": "B"}', null, null),
            (3, null, 'u1' || chr(0) || 'u2', '{"A": 2}' || chr(0) || '["B", "A"]')
          ) as given (run_id, content, uid_list, q3_ev_list)
    expect:
      rows:
        - {run_id: 1, uid: u1, probe: q3_ev, shape: object, numbers: '[0.5, 0.25]'}
        - {run_id: 1, uid: u1, probe: q1_prob, shape: object, numbers: '[1]'}
        - {run_id: 1, uid: u2, probe: choice, shape: pick, numbers: '[1]'}
        - {run_id: 1, uid: u3, probe: null, shape: missing, numbers: null}
        - {run_id: 2, uid: null, probe: null, shape: missing, numbers: null}
        - {run_id: 3, uid: u1, probe: q3_ev, shape: object, numbers: '[2]'}
        - {run_id: 3, uid: u2, probe: q3_ev, shape: order, numbers: '[2, 1]'}
