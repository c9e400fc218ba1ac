-- Grain: one row per run and split or `all`, for the documents in `relation`, on one probe.
-- `path_relation` has their paths, so that listing them does not convert the documents a second time.
-- These are the steps of a build, for files outside it. An error that would fail a build is in `refusal`.
{{ config(meta={'parameters': 'relation, path_relation, only_probe, only_split'}) }}
{% set probes = list_rated_probes() + ['choice'] %}
{% set key = ref('int_splits') %}
{% set splits = run_query('select split, to_json(own_uids) from ' ~ key ~ ' order by 1') if can_query(key) else [] %}
{% set split_names %}[{% for split, _ in splits %}{{ sql_string(split) }}, {% endfor %}]::varchar[]{% endset %}
{% set shared_uids = string_list(fetch_value('select to_json(flatten(list(shared_uids))) from ' ~ key, key)) %}

with documents as (
    select
        path,
        content,
        if(is_canonical, error_message, 'must pass through convert_documents first.') as error_message
    from query_table(relation)
),

paths as materialized (
    select distinct
        path,
        list_filter({{ split_names }}, lambda name: name = nfc_normalize(parse_path(path)[-2]))[1] as directory_split,
        -- Files of one name in sibling split directories are one run.
        hash(if(directory_split is null, [path], parse_path(path)[:-3] || [parse_filename(path), ''])) as run_id
    from query_table(path_relation)
),

keyed as ({{ parse_documents('documents') }}),

parsed as (
    select * from keyed left join paths using (path)
),

files_with_split as (
    select
        *,
        case
            when coalesce(only_split, directory_split) is not null then [coalesce(only_split, directory_split)]
            {% if splits | length > 1 %}
                else list_filter([
                    {% for split, own_uids in splits %}
                        case when len(list_intersect(uids, {{ string_list(own_uids) }})) * 20 > len(uids)
                            then {{ sql_string(split) }}
                        end,
                    {% endfor %}
                ], lambda name: name is not null)
            {% else %}
                else {{ split_names }}
            {% endif %}
        end as matched_splits
    from parsed
),

validated as (
    select
        run_id,
        content,
        uids,
        exact_split,
        coalesce(list_min(matched_splits), ({{ split_names }})[1]) as split,
        len(matched_splits) > 1 as spans_splits,
        coalesce(error_message, case
            when only_probe not in {{ probes }}
                then 'cannot be scored on ' || only_probe || '. The probes are {{ probes | join(', ') }}.'
            when not list_contains({{ split_names }}, only_split)
                then 'cannot be scored on ' || only_split || '. The splits are ' || ({{ split_names }})::varchar || '.'
            when len(matched_splits) <> 1
                then 'has the uid ' || list_min(list_intersect(uids, {{ shared_uids }}))
                    || ', which is in more than one split. Save each split''s answers in a directory of its name, '
                    || 'or give the split (--split).'
        end) as error_message
    from files_with_split
),

completed as ({{ list_missing_entries('validated') }}),

entries as (
    {{ flatten_responses('completed', 'run_id, split, spans_splits', requested_probe='only_probe::varchar') }}
),

flattened as ({{ parse_ratings('entries', 'run_id, split, spans_splits') }}),

responses as (
    select flattened.* exclude (spans_splits) replace (coalesce(missing_split, events.split, flattened.split) as split)
    from flattened
    left join {{ ref('int_events') }} as events
        on if(flattened.spans_splits and flattened.missing_split is null, flattened.uid, null) = events.uid
),

picked as ({{ pick_answers('responses') }}),

-- DuckDB streams these rows into both aggregates, as long as no join lies in between.
answers as materialized ({{ score_answers('picked') }}),

scores as (
    select * from answers where game_id is not null
),

games as ({{ sum_games('scores', by_stratum=false) }}),

checks as (
    select
        run_id,
        coalesce(split, 'all') as split,
        min(probe) as probe,
        min(refusal) as refusal,
        bool_and(is_readable) as is_readable,
        list_histogram(flatten(list(problems))) as problems,
        sum(len(problems))::bigint as n_problems
    from ({{ check_answers('answers') }}) as checked
    group by run_id, rollup (checked.split)
),

files as (
    select run_id, paths, {{ parse_run_name('paths[1].path') }}
    from (
        select run_id, list({'path': path, 'split': directory_split}) as paths
        from paths
        group by run_id
    )
),

estimates as materialized ({{ estimate_means('games') }}),

candidates as (
    select run_id, split, name, regret, false as is_ranked from estimates inner join files using (run_id)
    union all
    select
        null as run_id,
        split,
        if(kind = 'model', regexp_replace(contestant, '^model:', ''), '') as name,
        regret,
        true as is_ranked
    from {{ ref('int_ranks') }} as rivals
    where if(only_probe is null, is_headline, rivals.probe = only_probe or kind = 'human')
),

ranks as (
    select run_id, split, rank from ({{ rank_by_regret('candidates') }})
)

select
    array_to_string(list_sort(list_transform(
        list_filter(files.paths, lambda item: len(files.paths) = 1 or checks.split in (item.split, 'all')),
        lambda item: item.path
    )), ', ') as file,
    files.model,
    files.condition,
    files.name as contestant,
    checks.probe,
    checks.split,
    case when not estimates.is_partial then ranks.rank end as rank,
    coalesce(estimates.is_partial, true) as is_partial,
    coalesce(estimates.n_events, 0) as n_events,
    coalesce(estimates.n_games, 0) as n_games,
    coalesce(estimates.coverage, 0) as coverage,
    {{ list_estimate_columns(list_measures()) }},
    regret_answered,
    skill_answered,
    accuracy_answered,
    {{ list_difference_columns() }},
    estimates.n_won,
    estimates.n_tied,
    estimates.n_lost,
    checks.n_problems,
    checks.problems,
    {{ describe_perfect_score() }} as warning,
    checks.is_readable,
    checks.refusal
from checks
inner join files on checks.run_id = files.run_id
left join estimates on checks.run_id = estimates.run_id and checks.split = estimates.split
left join ranks on checks.run_id = ranks.run_id and checks.split = ranks.split
where checks.split <> 'all' or (estimates.run_id is not null and {{ splits | length }} > 1)
