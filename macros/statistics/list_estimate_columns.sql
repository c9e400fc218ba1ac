{# The mean, standard error and interval columns of each of `names`. #}
{% macro list_estimate_columns(names) -%}
    {% for name in names -%}
        {{ name }}, {{ name }}_se, {{ name }}_low, {{ name }}_high{{ ',' if not loop.last }}
    {% endfor %}
{%- endmacro %}
