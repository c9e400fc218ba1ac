{#
    Each run's means, their intervals, and its paired difference from the players, by split and for `all`.
    A run has the split `all` only for a probe that it has in every split. `sizes` replaces int_group_sizes.

    Input:  the output of sum_games
    Output: run_id, probe, split, stratum, is_partial, coverage, regret_scale, has_few_games,
            n_events, n_games, n_no_choice_events, n_won, n_tied, n_lost, p_value, mde, has_zero_variance,
            <measure> and <measure>_diff, each with _se, _low and _high, <measure>_answered,
            and for the stratum `all` <measure>_by_game: the residuals in game_id order, by which
            subtract_complete_runs pairs two runs
#}
{% macro estimate_means(games, sizes=none) %}
    {%- set estimates = {
        'regret': 'max(regret_scale)', 'skill': '1', 'accuracy': '1',
        'regret_diff': 'max(regret_scale)', 'skill_diff': '1', 'accuracy_diff': '1',
    } %}
    with pooled as (
        select * replace (unnest([split, 'all']) as split) from {{ games }}
    ),

    means as (
        {% call estimate_clustered_means('pooled', 'run_id, probe, split, stratum', estimates) %}
            max(regret_scale) as regret_scale,
            {% for count in ['n_answered', 'n_no_choice_events', 'n_won', 'n_lost'] -%}
                sum({{ count }})::bigint as {{ count }},
            {% endfor -%}
            {% for measure in list_measures() -%}
                fsum({{ measure }}_answered_sum) / nullif(sum(games.n_answered), 0)::double as {{ measure }}_answered,
            {% endfor -%}
        {% endcall %}
    ),

    ordered as (
        select
            * exclude (game_ids, game_order, {{ estimates | join('_residuals, ') }}_residuals),
            {% for measure in list_measures() -%}
                list_select({{ measure }}_residuals, game_order) as {{ measure }}_by_game,
            {% endfor %}
        from (select *, list_grade_up(case when stratum = 'all' then game_ids end) as game_order from means)
    )

    select
        means.* exclude (n_answered),
        means.n_answered / sizes.n_key_events as coverage,
        means.n_events - means.n_won - means.n_lost as n_tied,
        list_contains(list(if(stratum = 'all' and means.n_events < sizes.n_split_events, split, null)) over run, split)
            as is_partial,
        quantiles.has_few_games,
        {% for name in estimates -%}
            {{ compute_interval(name) }},
        {% endfor -%}
        {{ compute_t_test('regret_diff') }}
    from ordered as means
    inner join {{ sizes or ref('int_group_sizes') }} as sizes using (split, stratum)
    left join {{ ref('int_t_quantiles') }} as quantiles using (n_games)
    window run as (partition by run_id, probe)
    qualify split <> 'all' or count(case when stratum = 'all' then 1 end) over run > sizes.n_key_splits
{% endmacro %}
