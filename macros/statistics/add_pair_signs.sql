{#
    Prepares lists of numbers for correlate_ranks. `lists` maps a name to an expression for a list with no NULL in it.

    Output: the input, <name>_signs (the sign of x[i] - x[j] for every i and j), and
            <name>_ranks (those signs summed over j, which is twice the centred midrank of x[i])
#}
{% macro add_pair_signs(rows, lists) %}
    select
        * exclude ({{ lists | join('_matrix, ') }}_matrix, {{ lists | join('_values, ') }}_values),
        {% for name in lists -%}
            flatten({{ name }}_matrix) as {{ name }}_signs,
            list_transform({{ name }}_matrix, lambda signs: list_sum(signs)) as {{ name }}_ranks,
        {% endfor %}
    from (
        select
            *,
            {% for name in lists -%}
                list_transform({{ name }}_values, lambda own: list_transform(
                    {{ name }}_values, lambda other: sign(own - other)::double
                )) as {{ name }}_matrix,
            {% endfor %}
        from (select *, {% for name, values in lists.items() %}{{ values }} as {{ name }}_values, {% endfor %} from {{ rows }})
    )
{% endmacro %}
