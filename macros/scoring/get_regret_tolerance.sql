{# Sums of floats differ with their order, so regrets this close count as equal. #}
{% macro get_regret_tolerance() -%}
    1e-12
{%- endmacro %}
