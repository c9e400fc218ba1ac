-- Grain: one row per model or baseline, split or `all`, and trait, on its headline probe.
{% set run_keys = 'run_id, kind, model, condition, contestant, experiment, probe' %}
{% set player_traits = ['shot_rate', 'success_probability', 'outcome_sd', 'success_value', 'progression'] %}
{% set traits = player_traits + ['player_agreement', 'shared_mistake_rate'] %}

-- A trait is NULL for an option where it is undefined.
with option_traits as (
    select
        options.event_id,
        options.option_index,
        options.is_shot::double as shot_rate,
        features.success_probability,
        sqrt(features.success_probability * (1 - features.success_probability))
        * abs(features.success_value - features.failure_value) as outcome_sd,
        features.success_value,
        case when not options.is_shot then features.target_x - events.pitch_x end as progression
    from (
        select
            event_id,
            split,
            uid,
            unnest(actions) as action,
            unnest(is_shot_list) as is_shot,
            generate_subscripts(actions, 1) as option_index
        from {{ ref('int_events') }}
    ) as options
    inner join {{ ref('events') }} as events using (split, uid)
    left join {{ ref('option_features') }} as features using (split, uid, action)
),

trait_lists as (
    select
        event_id,
        {% for trait in player_traits %}
            list({{ trait }} order by option_index) as {{ trait }}_list,
        {% endfor %}
    from option_traits
    group by event_id
),

events as (
    select
        events.event_id,
        events.split,
        events.game_id,
        events.player_position,
        events.player_regret,
        len(events.actions) as n_options,
        n_options - list_sum(events.accuracy_list) as n_wrong_options,
        {% for trait in player_traits %}
            {{ trait }}_list,
            {{ trait }}_list[events.player_position] as {{ trait }}_reference,
        {% endfor %}
    from {{ ref('int_events') }} as events
    inner join trait_lists using (event_id)
    where events.player_position is not null
),

contestants as (
    select run_ids.run_id, runs.kind, runs.model, runs.condition, runs.contestant, runs.experiment
    from {{ ref('runs') }} as runs
    inner join {{ ref('int_runs') }} as run_ids on runs.contestant = run_ids.contestant
    where runs.kind <> 'human'
),

headline_splits as (
    select run_id, probe, split from {{ ref('int_estimates') }} where is_headline and stratum = 'all'
),

headlines as (
    select distinct contestants.*, headline_splits.probe from contestants inner join headline_splits using (run_id)
),

-- An event adds `_model` and `_reference` to a trait's sums, and `_weight` to their divisor.
event_traits as (
    select
        headlines.*,
        events.split,
        events.game_id,
        {% for trait in player_traits %}
            list_avg(list_select({{ trait }}_list, answers.picks)) as {{ trait }}_model,
            {{ trait }}_reference,
            ({{ trait }}_model + {{ trait }}_reference is not null)::double as {{ trait }}_weight,
        {% endfor %}
        {{ compute_pick_share('events.player_position', 'answers.picks', 'events.n_options') }}
            as player_agreement_model,
        1 / events.n_options as player_agreement_reference,
        1::double as player_agreement_weight,
        -- Given that both made a mistake, was it the same one? Accuracy alone cannot move this share.
        if(events.player_regret > 0, 1 - answers.accuracy, 0) as shared_mistake_rate_weight,
        player_agreement_model as shared_mistake_rate_model,
        shared_mistake_rate_weight / nullif(events.n_wrong_options, 0) as shared_mistake_rate_reference
    from {{ ref('int_scores') }} as answers
    inner join headlines on answers.run_id = headlines.run_id and answers.probe = headlines.probe
    inner join events on answers.event_id = events.event_id
    where answers.picks is not null
),

game_traits as (
    select
        {{ run_keys }},
        game_id,
        [split, 'all'] as splits,
        unnest({{ traits }}) as trait,
        {% for name, term in {
            'n_counted': 'sign(@_weight)',
            'n_events': '@_weight',
            'model_mean_sum': 'sign(@_weight) * @_model',
            'reference_mean_sum': 'sign(@_weight) * @_reference',
            'chance_variance_sum': '@_reference * (1 - @_reference / nullif(@_weight, 0))',
        }.items() %}
            unnest([
                {% for trait in traits %}
                    sum({{ term | replace('@', trait) }}),
                {% endfor %}
            ]) as {{ name }},
        {% endfor %}
    from event_traits
    group by {{ run_keys }}, split, game_id
),

pooled_games as (
    select *, model_mean_sum - reference_mean_sum as diff_sum
    from (select *, unnest(splits) as split from game_traits) as pools
    semi join headline_splits using (run_id, probe, split)
    where n_counted > 0
),

-- `n_events` above is a sum of weights, which a tied answer makes fractional.
means as (
    {% call estimate_clustered_means(
        'pooled_games', run_keys ~ ', split, trait', {'diff': '1'}, ['model_mean', 'reference_mean', 'chance_variance']
    ) %}
        sum(n_counted)::bigint as n_counted,
        sum(games.n_events) as total_weight,
    {% endcall %}
),

standard_errors as (
    select
        means.* exclude (n_events, diff_se),
        means.n_counted as n_events,
        quantiles.has_few_games,
        {{ compute_standard_error(
            'sqrt(list_dot_product(diff_residuals, diff_residuals))', 'n_games', 'total_weight', '1'
        ) }} as sample_se,
        if(
            trait in {{ player_traits }},
            sample_se,
            {{ apply_chance_floor('sample_se', 'chance_variance', 'total_weight') }}
        ) as diff_se,
        quantiles.t_975,
        quantiles.t_80
    from means
    left join {{ ref('int_t_quantiles') }} as quantiles using (n_games)
),

intervals as (
    select *, {{ compute_interval('diff') }}, {{ compute_t_test('diff') }} from standard_errors
)

select
    {{ run_keys | replace('run_id, ', '') }},
    split,
    trait,
    if(trait in {{ player_traits }}, 'players', 'chance') as reference,
    n_events,
    n_games,
    model_mean,
    reference_mean,
    {{ list_estimate_columns(['diff']) }},
    p_value,
    p_holm,
    family_size,
    is_separated,
    has_few_games
from ({{ adjust_p_values('intervals', run_keys ~ ', split') }})
