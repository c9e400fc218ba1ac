{# An aggregate: a struct of n_events and each <name>_sum, over the rows where the first of `values` is not NULL. #}
{% macro sum_defined(values) -%}
    {%- set first = values.values() | first -%}
    {
        'n_events': count({{ first }}),
        {% for name, value in values.items() -%}
            '{{ name }}_sum': sum({{ value if loop.first else 'if(' ~ first ~ ' is not null, ' ~ value ~ ', null)' }}),
        {% endfor %}
    }
{%- endmacro %}
