{#
    The fewest events at which the test of regret_diff detects `gap` with 80% power. NULL if no number does.

    The variance falls as 1 / events, except for the part that is a shift between repeats. The t quantiles depend on
    how many games the events reach, so each game count is tried, with at least the events expected to reach it.

    The pilot's variance is itself an estimate, and too few events lose more power than too many gain. It is therefore
    raised by twice its squared coefficient of variation, a factor that restores 80% power by resampling.

    Input:  the output of estimate_repeat_means for regret_diff, with the key `split`
    Output: split, n_required_events
#}
{% macro estimate_required_events(differences, gap) %}
    with pilots as (
        select
            split,
            greatest(0, regret_diff_v_repeats - regret_diff_v_interaction) as v_shift,
            list_transform(regret_diff_residuals, lambda residual: pow(residual, 2)) as squares,
            coalesce(list_dot_product(squares, squares) / nullif(pow(list_sum(squares), 2), 0) - 1 / n_games, 0)
                as squared_variation,
            (regret_diff_variance - v_shift) * n_events * (1 + 2 * squared_variation) as event_variance,
            -- More events do not raise degrees of freedom that the repeats limit.
            if(regret_diff_df < n_games - 1, regret_diff_df + 1, null) as max_game_count
        from {{ differences }}
        where regret_diff_se > 0 and if({{ gap }} > 0, true, {{ gap }} is not null and error('gap must be above 0.'))
    ),

    key_game_counts as (
        select pool as split, count(distinct game_id) as n_key_games
        from (select game_id, unnest([split, 'all']) as pool from {{ ref('int_events') }})
        group by pool
    ),

    candidates as (
        select
            split,
            pow({{ gap }} / (t_975 + t_80), 2) - v_shift as allowed_variance,
            greatest(event_variance / allowed_variance, ln(1 - (n_games - 0.5) / n_key_games) / ln(1 - 1 / n_key_games))
                as n_events
        from pilots
        inner join key_game_counts using (split)
        inner join {{ ref('int_t_quantiles') }} on n_games between 2 and least(n_key_games, max_game_count)
    )

    select split, try_cast(ceil(min(n_events)) as bigint) as n_required_events
    from candidates
    where allowed_variance > 0
    group by split
{% endmacro %}
