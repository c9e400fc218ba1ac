{#
    Fails for a repeated combination of `columns` and `nullable_columns`, and for a NULL in `columns`.
    With no columns the model must have at most one row.

    `max_models` bounds the cost for a view that is computed per contestant: it checks the players and that many
    models. Their names are literals, so that the filter reaches the scan.
#}
{% test grain(model, columns, nullable_columns=[], max_models=none) %}
    {{ config(tags=['grain']) }}
    {%- set keys = (columns + nullable_columns) | join(', ') or 'null::integer' %}
    {%- set filter = 'true' %}
    {%- if max_models and execute and flags.WHICH in ('build', 'test') %}
        {#- ref() would make int_runs a second parent, and selecting it would then select every such test. #}
        {%- set names %}
            select string_agg('''' || replace(contestant, '''', '''''') || '''', ', ')
            from (
                select contestant from {{ graph.nodes['model.sportsd.int_runs'].relation_name }}
                where kind <> 'baseline'
                order by kind, contestant
                limit {{ max_models + 1 }}
            )
        {%- endset %}
        {%- set filter = 'contestant in (' ~ (fetch_value(names) or 'null') ~ ')' %}
    {%- endif %}
    select
        null::varchar as file,
        null::varchar as uid,
        row({{ keys }})::varchar || ' has ' || count(*) || ' row(s) in {{ model.identifier }}' as detail
    from {{ model }}
    where {{ filter }}
    group by {{ keys }}
    having count(*) > 1 {%- for column in columns %} or {{ column }} is null{% endfor %}
{% endtest %}
