{% macro list_probe_pairs() %}
    {% do return([['q1_prob', 'q2_value'], ['q1_prob', 'q3_ev'], ['q2_value', 'q3_ev']]) %}
{% endmacro %}
