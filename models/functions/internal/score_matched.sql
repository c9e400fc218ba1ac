-- Grain: one row per run and split or `all`, on one probe, by the models of a build.
-- The relations are the output of match_responses(), resolve_ratings() and identify_files().
-- depends_on: {{ ref('int_events') }} {{ ref('int_key_events') }} {{ ref('int_group_sizes') }}
{{ config(meta={'parameters': 'relation, rating_relation, file_relation, only_probe'}) }}
{% set probes = list_rated_probes() + ['choice'] %}
{% set inputs = ['int_matched_responses', 'int_resolved_ratings', 'int_reference_answers', 'int_rankings'] %}

with int_matched_responses as not materialized (
    select * from query_table(relation)
),

int_resolved_ratings as not materialized (
    select * from query_table(rating_relation)
),

int_reference_answers as not materialized (
    select null::ubigint as run_id, null::varchar as split, null::varchar as probe where false
),

{{ inline_models(['int_rankings'], inputs) }},

-- A file that lacks the requested probe keeps a row, in which every event is unanswered.
int_run_probes as (
    select * replace (
        coalesce(only_probe, probe) as probe,
        true as is_headline,
        if(probe <> only_probe, 0, n_events) as n_events,
        n_unanswered_events + if(probe <> only_probe, n_events, 0) as n_unanswered_events
    )
    from ({{ inline_model('int_run_probes', inputs) }}) as run_probes
    where case
        when list_contains({{ probes }}, only_probe) is not false then true
        else error('Cannot score the probe ' || only_probe || '. The probes are {{ probes | join(', ') }}.')
    end
    qualify row_number() over (
        partition by run_id, split order by run_probes.probe = only_probe desc, run_probes.is_headline desc
    ) = 1
),

{{ inline_models(
    [
        'int_normalized_responses', 'int_unanswered_events', 'int_answers', 'int_scores', 'int_problems',
        'int_probe_checks',
    ],
    inputs + ['int_run_probes']
) }},

-- Unless it is materialized, a score is computed again for each sum that reads it.
scores as materialized (
    select * from int_scores
),

games as ({{ sum_games('scores', by_stratum=false) }}),

estimates as ({{ estimate_means('games') }}),

checks as (
    select
        run_id,
        coalesce(split, 'all') as split,
        min(probe) as probe,
        min(validation_error) as validation_error,
        bool_and(is_readable) as is_readable,
        histogram(problem) as problems,
        count(problem) as n_problems
    from int_probe_checks
    left join int_problems using (run_id, split, probe)
    group by run_id, rollup (int_probe_checks.split)
),

runs as (
    select
        run_id,
        min(name) as name,
        min(model) as model,
        max(condition) as condition,
        list({'path': path, 'split': split}) as files
    from query_table(file_relation)
    group by run_id
),

candidates as (
    select run_id, split, name as contestant, regret, false as is_ranked
    from estimates
    inner join runs using (run_id)
    union all
    select
        null as run_id,
        split,
        if(kind = 'model', regexp_replace(contestant, '^model:', ''), '') as contestant,
        regret,
        true as is_ranked
    from {{ ref('int_ranks') }} as ranks
    where if(only_probe is null, is_headline, ranks.probe = only_probe or kind = 'human')
),

ranks as (
    select run_id, split, rank from ({{ rank_by_regret('candidates') }})
)

select
    array_to_string(list_sort(list_transform(
        list_filter(runs.files, lambda file: len(runs.files) = 1 or checks.split in (file.split, 'all')),
        lambda file: file.path
    )), ', ') as file,
    runs.model,
    runs.condition,
    runs.name as contestant,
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
    checks.validation_error
from checks
inner join runs on checks.run_id = runs.run_id
left join estimates on checks.run_id = estimates.run_id and checks.split = estimates.split
left join ranks on checks.run_id = ranks.run_id and checks.split = ranks.split
where
    checks.split <> 'all'
    or (estimates.run_id is not null and (select max(n_key_splits) > 1 from {{ ref('int_group_sizes') }}))
