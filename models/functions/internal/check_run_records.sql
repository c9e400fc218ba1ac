-- Grain: one row per run record in `relation` (file, split, record) that is not known to be about this key's events.
-- Letters name different teammates in different releases, so such a run would get a plausible, wrong score.
{{ config(meta={'parameters': 'relation'}) }}

with records as (
    select
        file,
        split,
        record ->> 'release_key_hash' as key_hash,
        coalesce(record ->> 'release_directory', 'the release with key_hash ' || left(key_hash, 12)) as run_release,
        (record -> 'stimulus_hashes')::varchar as stimulus_hashes
    from query_table(relation)
),

-- Runs on one release mostly share their hashes. A hash lacks its second half where a release has no positions.
mismatches as (
    select split, stimulus_hashes, count(*) as n_events, min(uid) as first_uid
    from (
        select *, unnest(json_keys(stimulus_hashes)) as uid, unnest(stimulus_hashes ->> '$.*') as shown_hash
        from (select distinct split, stimulus_hashes from records)
    )
    inner join {{ ref('int_stimulus_hashes') }} using (split, uid)
    where not (starts_with(shown_hash, stimulus_hash) or starts_with(stimulus_hash, shown_hash))
    group by split, stimulus_hashes
),

release as (
    select
        *,
        (select bool_or(is_position_stated) from {{ ref('stg_sportsd__ground_truth') }}) as is_holdout
    from {{ ref('release') }}
)

select
    file,
    -- A holdout's key always differs from that of its runs. Only generated releases reuse uids with other letters.
    mismatches.n_events is not null or (is_generated and not is_holdout) as is_error,
    concat('is from a run on ', run_release, ', and ', case
        when mismatches.n_events is not null then concat(
            'the letters of ', mismatches.n_events, ' of its events, such as ', first_uid, ', differ in ', folder,
            '. Score it on its own release, or run the model on this one.'
        )
        else concat(
            'it does not record whether its letters are those of ', folder, '. To record that, repeat its ',
            '`sportsd run` command, which reuses the saved replies.'
        )
    end) as detail
from records
cross join release
left join mismatches using (split, stimulus_hashes)
where
    mismatches.n_events is not null
    or (stimulus_hashes is null and records.key_hash <> release.key_hash and not is_holdout)
