{#
    An aggregate: a struct of n_events and each <name>_sum, over the rows that meet the predicate `defined`.
    By default those are the rows where the first of `values` is not NULL.
#}
{% macro sum_defined(values, defined=none) -%}
    {%- set defined = defined or values.values() | first ~ ' is not null' -%}
    {
        'n_events': count(if({{ defined }}, 1, null)),
        {% for name, value in values.items() -%}
            '{{ name }}_sum': sum(if({{ defined }}, {{ value }}, null)),
        {% endfor %}
    }
{%- endmacro %}
