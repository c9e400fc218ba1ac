-- Scores the rows of `relation` (contestant, split, uid, action, and optionally rating) as a build would score files.
{{ config(meta={'parameters': 'relation'}) }}

with input_picks as (
    select contestant::varchar as name, split::varchar as split, uid::varchar as uid, action::varchar as action, rating
    from (
        select * from query_table(relation)
        union all by name
        select null as rating where false
    )
    where case
        when name is null or uid is null then error('score_picks() needs a contestant and a uid in every row.')
        when split not in (select events.split from {{ ref('int_key_events') }} as events)
            then error('The release has no split ' || split || '.')
        else true
    end
),

-- Without ratings each row is a vote. With them, an action's rating is the mean of its rows.
rated_actions as (
    select
        name,
        split,
        uid,
        action,
        max(count(rating)) over (partition by name) > 0 as has_ratings,
        if(has_ratings, avg(try_cast(rating as double)), count(*)) as number
    from input_picks
    group by name, split, uid, action
),

pick_entries as (
    select
        hash(name) as run_id,
        split,
        uid,
        case when count(action) > 0 then if(has_ratings, {{ sql_string(get_settings().probe) }}, 'choice') end as probe,
        true as is_first_probe,
        -- Unlike the shape `object`, `rated` is never taken for ranks.
        if(probe is null, 'missing', 'rated') as shape,
        list(action order by action) filter (where action is not null) as labels,
        list(number order by action) filter (where action is not null) as numbers,
        to_json(labels[1])::varchar as probe_json,
        null::varchar as error_message
    from rated_actions
    group by name, split, uid, has_ratings
),

pick_names as (
    select distinct hash(name) as run_id, name, null::varchar as path, null::varchar as split, '' as recorded_condition
    from input_picks
),

pick_runs as ({{ split_run_name('pick_names') }})

select * exclude (is_readable, validation_error) replace (null::varchar as file)
from {{ ref('score_staged').render() }}('pick_entries', 'pick_runs', null::varchar)
where case when validation_error is null then true else error(contestant || ' ' || validation_error) end
