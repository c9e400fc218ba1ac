{#
    Sums per-event values by game, for estimate_game_means, which describes the arguments and the output.
    Only rows that meet `defined` count. In `estimates`, a magnitude is an expression over one event.

    Input:  run_id, kind, model, condition, contestant, probe, split, game_id, `by`, `estimates`, `references`
#}
{% macro estimate_event_means(events, estimates, references=[], by=[], defined='true') %}
    {%- set values = {} %}
    {%- for name in estimates | list + references %}{% do values.update({name: name}) %}{% endfor %}
    with event_sums as (
        select
            {{ list_group_columns(by) }},
            game_id,
            {{ sum_defined(values, 'is_defined') }} as sums,
            {% for name, scale in estimates.items() if scale != '1' -%}
                max(if(is_defined, {{ scale }}, null)) as {{ name }}_scale,
            {% endfor %}
        from (select *, {{ defined }} as is_defined from {{ events }})
        group by all
    )

    select * from ({{ estimate_game_means(
        '(select * exclude (sums), unnest(sums) from event_sums)', estimates, references, by
    ) }})
{% endmacro %}
