-- Grain: one row per contestant, split and probe, with `validation_error` if its file is being misread.
{{ config(materialized='incremental_by_run', meta={'batch_bytes': 400000000}) }}

with problems as not materialized (
    select * from {{ ref('int_problems') }} where {{ in_batch() }}
),

problem_counts as (
    select
        run_id,
        split,
        probe,
        count(unknown_uid) as n_unknown_uids,
        min(unknown_uid) as first_unknown_uid,
        count_if(problem in ('refused', 'truncated', 'unparsed')) as n_explained,
        min(if(problem not in ('refused', 'truncated', 'unparsed', 'missing_entry'), example, null)) as first_example
    from problems
    group by all
),

unknown_labels as (
    select run_id, split, probe, normal_label, count(distinct event_id) as n_uses, min(example) as label_example
    from problems
    where problem = 'unknown_label'
    group by run_id, split, probe, normal_label
    qualify row_number() over (partition by run_id, split, probe order by n_uses desc, normal_label asc) = 1
),

irregular_counts as (
    select
        run_id,
        split,
        probe,
        count(distinct event_id) - count(distinct if(is_usable, event_id, null)) as n_unusable,
        count_if(is_text) as n_text_ratings,
        min(if(is_text, concat('"', left(text, 80), '" in ', split_part(example, ': ', 1)), null)) as text_example
    from {{ ref('int_resolved_ratings') }}
    where {{ in_batch() }}
    group by all
)

select
    run_id,
    split,
    probe,
    is_sparse_probe,
    is_headline,
    holds_ranks,
    error_message is null as is_readable,
    case
        when error_message is not null then error_message
        when n_entries * 20 < n_unknown_uids and key_uids.uid_split is not null
            then concat('is filed under ', split, ', but its uids, such as ', first_unknown_uid, ', belong to ',
                key_uids.uid_split, '. Move it to that directory.')
        when n_unknown_uids = nullif(n_uids, 0)
            then concat('has no uid that is in the answer key. One of its keys is: ', left(first_unknown_uid, 120))
        when is_headline and n_events = coalesce(n_unusable, 0) and n_entries > coalesce(n_explained, 0)
            then concat('has no ', probe, ' entry that can be scored. A probe maps actions to numbers, or ',
                'lists actions best first. If it is wrapped, set sportsd_probe_path (--probe-path); if its ',
                'labels differ from the key''s, set sportsd_aliases (--alias); for free text, use ',
                '`sportsd import`. Example: ', first_example)
        when n_uses >= 10 and n_uses * 20 > n_entries
            then concat('uses the label "', normal_label, '", which the key never does, in ', n_uses,
                ' of ', n_entries, ' events of ', probe, '. Say what it means with sportsd_aliases: {"',
                normal_label, '": shoot} (--alias "', normal_label, '=shoot"), or map it to null (--alias "',
                normal_label, '=") to ignore it. Example: ', label_example)
        when n_text_ratings * 20 > n_ratings and not is_sparse_probe
            then concat('has text that is not a number in ', n_text_ratings, ' of the ', n_ratings, ' ratings of ',
                probe, ', such as ', text_example, '. Write a number, or null to omit the action.')
        when holds_ranks and not is_sparse_probe and {{ not get_settings().rank_order }}
            then concat('has numbers in ', probe, ' that look like ranks. Which end is best? Set ',
                'sportsd_rank_order (--rank-order) to low or high. Example: ', rank_example)
    end as validation_error
from {{ ref('int_run_probes') }}
left join problem_counts using (run_id, split, probe)
left join unknown_labels using (run_id, split, probe)
left join irregular_counts using (run_id, split, probe)
left join (select uid, min(split) as uid_split from {{ ref('int_key_events') }} group by uid) as key_uids
    on first_unknown_uid = key_uids.uid
where {{ in_batch() }}
