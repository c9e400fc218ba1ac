models:
  - name: int_reshaped_ratings
    description: >-
      The first step for irregular responses. Objects, lists of actions, pairs and lists of objects all become one row
      per rating, with a `label` and a `text`.

unit_tests:
  - name: every_shape_gives_a_label_and_a_text
    model: int_reshaped_ratings
    given:
      - input: ref('int_matched_responses')
        format: sql
        rows: |
          select *, 'men' as split, 'u1' as uid, 'q3_ev' as probe, 1 as event_id, false as is_regular
          from (values
            (1, 'object', ['a'], [null]::double[], '{"a": "70%"}'),
            (2, 'items', ['["A",3]', '{"action":"B","why":"open","ev":4}'], null, '[]'),
            (3, 'object', [], [], '{}')
          ) as given (run_id, shape, labels, numbers, probe_json)
    expect:
      rows:
        - {run_id: 1, rating_index: 1, label: a, text: 70%}
        - {run_id: 2, rating_index: 1, label: A, text: '3'}
        - {run_id: 2, rating_index: 2, label: B, text: '4'}
        - {run_id: 3, rating_index: null, label: null, text: null}
