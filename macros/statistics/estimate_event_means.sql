{#
    Sums per-event values by game, for estimate_game_means, which describes the arguments and the output.
    Only rows that meet `defined` count. In `estimates`, a magnitude is an expression over one event.

    Input:  run_id, kind, model, condition, contestant, probe, split, game_id, `by`, `estimates`, `references`
#}
{% macro estimate_event_means(events, estimates, references=[], by=[], defined='true') %}
    {%- set scaled = estimates.items() | rejectattr(1, 'eq', '1') | list %}
    with event_sums as (
        select
            {{ list_group_columns(by) }},
            game_id,
            is_defined,
            count(*) as n_events,
            {% for name in estimates | list + references -%}
                sum({{ name }}) as {{ name }}_sum,
            {% endfor -%}
            {% for name, scale in scaled -%}
                max({{ scale }}) as {{ name }}_scale,
            {% endfor %}
        from (select *, {{ defined }} as is_defined from {{ events }})
        group by all
    ),

    defined_sums as (
        select * replace (
            {% for name in estimates | list + references -%}
                if(is_defined, {{ name }}_sum, null) as {{ name }}_sum,
            {% endfor -%}
            {% for name, _ in scaled -%}
                if(is_defined, {{ name }}_scale, null) as {{ name }}_scale,
            {% endfor -%}
            if(is_defined, n_events, 0) as n_events
        )
        from event_sums
    )

    select * from ({{ estimate_game_means('defined_sums', estimates, references, by) }})
{% endmacro %}
