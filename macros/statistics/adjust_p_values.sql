{#
    Holm's adjustment. A family is the rows that share the `family` columns and have a p_value.

    Input:  p_value, and the `family` columns
    Output: the input, family_size, p_holm, is_separated
#}
{% macro adjust_p_values(tests, family) %}
    with ordered as (
        select
            *,
            count(p_value) over (partition by {{ family }}) as family_size,
            rank() over (partition by {{ family }} order by p_value nulls last) as step
        from {{ tests }}
    )

    select
        * exclude (step),
        case when p_value is not null then least(1, max((family_size - step + 1) * p_value) over (
            partition by {{ family }} order by step
        )) end as p_holm,
        coalesce(p_holm <= 0.05, false) as is_separated
    from ordered
{% endmacro %}
