-- Grain: one row per contestant, split and probe that is scored.
{{ config(materialized='incremental_by_run') }}

with probe_counts as (
    select
        run_id,
        split,
        probe,
        -- Only a short string counts as a pick, since a long one is a refusal in prose.
        count(if(probe <> 'choice' or strlen(probe_json) <= 20, 1, null)) as n_stated,
        count(event_id) as n_events,
        count(if(is_first_probe and event_id is null, uid, null)) as n_other_uids,
        count(if(is_first_probe, event_id, null)) as n_first_events,
        count(if(shape in ('object', 'items') and n_labels > 1, event_id, null)) as n_numbered,
        sum(if(event_id is not null, n_labels, 0)) as n_ratings,
        min(error_message) as probe_error
    from {{ ref('int_matched_responses') }}
    where {{ in_batch() }}
    group by run_id, split, probe
),

files as (
    select
        run_id,
        split,
        sum(n_first_events + n_other_uids)::bigint as n_uids,
        sum(n_first_events)::bigint as n_entries,
        max(if(probe <> 'choice', n_stated, 0)) as n_most_rated,
        max(if(probe = 'choice', n_stated, 0)) as n_picks,
        min(probe_error) as error_message
    from probe_counts
    group by run_id, split
),

rankings as (
    select run_id, split, probe, count(*) as n_rankings, min(example) as rank_example
    from {{ ref('int_rankings') }}
    where {{ in_batch() }}
    group by run_id, split, probe
),

file_probes as (
    select
        files.* exclude (n_most_rated, n_picks),
        probe,
        coalesce(probe_counts.n_events, 0) as n_events,
        probe_counts.n_ratings,
        probe <> 'choice' and n_stated * 2 < greatest(n_most_rated, n_picks) as is_sparse_probe,
        coalesce(n_rankings * 2 > n_numbered, false) as holds_ranks,
        rank_example
    from files
    cross join unnest({{ list_rated_probes() + ['choice'] }}) as probes (probe)
    left join probe_counts using (run_id, split, probe)
    left join rankings using (run_id, split, probe)
    where if(probe = 'choice', n_picks >= n_most_rated, n_stated > 0)
    union all by name
    select distinct run_id, split, probe, false as is_sparse_probe, false as holds_ranks
    from {{ ref('int_reference_answers') }}
    where {{ in_batch() }}
)

select
    file_probes.*,
    {{ is_headline('run_id, split', 'is_sparse_probe') }} as is_headline,
    {{ is_nearly_complete('n_entries', 'sizes.n_key_events') }} as covers_split,
    if(covers_split, sizes.n_key_events, n_entries) - n_events as n_unanswered_events
from file_probes
left join (select * from {{ ref('int_group_sizes') }} where stratum = 'all') as sizes using (split)
