-- Grain: one row per contestant, probe and event, with the options that it picked, plus a row per unknown uid.
{{ config(materialized='incremental_by_run', meta={'reads_files': true}) }}

with built_in_runs as (
    select run_id, model from {{ ref('int_runs') }} where kind <> 'model' and {{ in_batch() }}
),

events as (
    select
        *,
        generate_series(1, len(actions)) as positions,
        list_filter(positions, lambda position: not is_shot_list[position]) as passes,
        list_max(list_select(ev_list, passes)) as best_pass_ev
    from {{ ref('int_events') }}
),

-- A baseline that cannot do what its name says, such as shoot where there is no shot, picks at random.
built_in_answers as (
    select
        built_in_runs.run_id,
        events.split,
        'choice' as probe,
        events.event_id,
        case built_in_runs.model
            when 'players' then events.player_picks
            else coalesce(nullif(case built_in_runs.model
                when 'always_shoot' then list_filter(events.positions, lambda position: events.is_shot_list[position])
                when 'best_pass' then list_filter(events.passes, lambda i: events.ev_list[i] = events.best_pass_ev)
                when 'oracle' then list_filter(events.positions, lambda position: events.accuracy_list[position] = 1)
            end, []), events.positions)
        end::utinyint[] as picks,
        if(picks is null, 'invalid', 'answered') as status,
        true as has_entry,
        false as is_stray
    from built_in_runs
    cross join events
)

select * from ({{ pick_answers(ref('stg_sportsd__responses'), keep_ratings=true) }})
union all by name
select * from built_in_answers
