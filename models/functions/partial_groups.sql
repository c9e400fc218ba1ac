-- Grain: one row per set of events that partial runs were made on.
{{ config(meta={'parameters': ''}) }}

with partial_runs as (
    select run_id, probe, split
    from {{ ref('int_estimates') }}
    where stratum = 'all' and is_headline
    qualify bool_or(is_partial) over (partition by run_id)
),

run_events as (
    select run_id, list_sort(list(event_id)) as event_ids
    from {{ ref('int_scores') }}
    semi join partial_runs using (run_id, probe, split)
    group by run_id
),

event_sets as (
    select
        event_ids,
        list(contestant) as contestants,
        row_number() over (order by len(event_ids) desc, count(*) desc, min(contestant)) as set_index
    from run_events
    inner join {{ ref('int_runs') }} as runs using (run_id)
    group by event_ids
),

-- A run that lacks a few events, as after failed requests, joins the larger set. The limit bounds the join.
similar_sets as (
    select smaller.set_index, larger.set_index as larger_index
    from event_sets as smaller
    inner join event_sets as larger
        on smaller.set_index > larger.set_index
        and {{ is_nearly_complete('len(smaller.event_ids)', 'len(larger.event_ids)') }}
    where
        larger.set_index <= 100
        and {{ is_nearly_complete(
            'len(list_intersect(smaller.event_ids, larger.event_ids))', 'len(larger.event_ids)'
        ) }}
),

merged_sets as (
    select set_index, min(larger_index) as larger_index
    from similar_sets
    where larger_index not in (select absorbed.set_index from similar_sets as absorbed)
    group by set_index
),

members as (
    select coalesce(larger_index, set_index) as group_index, list_sort(flatten(list(contestants))) as contestants
    from event_sets
    left join merged_sets using (set_index)
    group by group_index
),

key_events as (
    select list({ 'split': split, 'uid': uid } order by event_id) as all_events from {{ ref('int_events') }}
)

select
    row_number() over (order by len(members.contestants) desc, members.group_index) as group_id,
    members.contestants,
    len(event_sets.event_ids) as n_events,
    len(key_events.all_events) as n_release_events,
    list_select(key_events.all_events, event_sets.event_ids) as events
from members
inner join event_sets on members.group_index = event_sets.set_index
cross join key_events
order by group_id
