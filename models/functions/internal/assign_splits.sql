-- Grain: one row per staged row of `relation`. A run with no split gets the one that its uids belong to.
-- If they belong to several, each entry gets its own.
{{ config(meta={'parameters': 'relation'}) }}

with key_uids as (
    select uid, min(split) as uid_split, count(*) > 1 as is_shared from {{ ref('int_key_events') }} group by uid
),

responses as (
    select * from query_table(relation) left join key_uids using (uid)
),

split_counts as (
    select run_id, if(is_shared, null, uid_split) as own_split, count(*) as n_rows, min(if(is_shared, uid, null)) as uid
    from responses
    where split is null
    group by all
),

runs as (
    select
        run_id,
        count(if(is_matched, own_split, null)) as n_splits,
        min(if(is_matched, own_split, null)) as first_split,
        min(uid) as shared_uid
    from (select *, n_rows * 20 > sum(n_rows) over (partition by run_id) as is_matched from split_counts)
    group by run_id
)

select
    responses.* exclude (uid_split, is_shared) replace (
        coalesce(split, if(n_splits <> 1, uid_split, null), first_split, (select min(uid_split) from key_uids))
            as split,
        coalesce(error_message, case when split is null and n_splits <> 1
            then 'has the uid ' || shared_uid || ', which is in more than one split. Save each split''s answers in a '
                || 'directory of its name, or give the split (--split).'
        end) as error_message
    )
from responses
left join runs using (run_id)
