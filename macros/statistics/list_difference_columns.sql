{# The columns that every relation of paired differences shares. #}
{% macro list_difference_columns() -%}
    {{ list_estimate_columns(['regret_diff', 'skill_diff', 'accuracy_diff']) }},
    p_value, mde, has_few_games, has_zero_variance
{%- endmacro %}
