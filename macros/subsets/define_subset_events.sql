{#
    The first CTE of a function that takes a subset, so that no CTE of the function hides the caller's of that name.
    `relation_name` is an expression for the name of a relation with split and uid, or for NULL: every event.

    Output: subset_events, the rows of int_events in the subset and in `stratum`
#}
{% macro define_subset_events(relation_name, stratum="'all'") %}
    subset_events as (
        -- Checked after the aggregate: where DuckDB cancels the join early, it emits rows that wrongly lack a match.
        select unnest(
            case
                when count(*) = 0 then error('The selection of events is empty.')
                when count(key_events.event_id) < count(*) then error(min(concat(
                    'The release has no event with split ''', requested.split, ''' and uid ''', requested.uid, '''.'
                )) filter (where key_events.event_id is null))
                else list(key_events)
            end,
            max_depth := 2
        )
        from (
            select distinct split::varchar as split, uid::varchar as uid
            from query_table(coalesce({{ relation_name }}, {{ sql_string(ref('int_events') | string) }}))
        ) as requested
        left join (
            select
                split, uid, event_id, game_id, stratum, has_no_choice,
                {% for measure in list_measures() -%}
                    list_avg({{ measure }}_list) as random_{{ measure }}, player_{{ measure }},
                {% endfor %}
            from {{ ref('int_events') }}
        ) as key_events on requested.split = key_events.split and requested.uid = key_events.uid
        where key_events.event_id is null or {{ stratum }} in (key_events.stratum, 'all')
    )
{%- endmacro %}
