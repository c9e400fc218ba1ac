models:
  - name: int_parsed_ratings
    description: The second step for irregular responses. `number` is the rating's text as a number, or NULL.

unit_tests:
  - name: text_is_a_number_unless_it_is_ambiguous
    model: int_parsed_ratings
    given:
      - input: ref('int_reshaped_ratings')
        format: sql
        rows: |
          select unnest(['0,5', '25%', '[2]', '1,000', 'true']) as text
    expect:
      rows:
        - {text: '0,5', number: 0.5, is_text: false}
        - {text: 25%, number: 0.25, is_text: false}
        - {text: '[2]', number: 2, is_text: false}
        - {text: '1,000', number: null, is_text: true}
        - {text: 'true', number: null, is_text: false}
