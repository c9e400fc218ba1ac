{#
    Means over the repeats of an experiment, with standard errors that cover both the games and the repeats.
    Repeats are averaged within each event. The mean is side a's, minus side b's if `sides` has it, on shared events.

    Games and repeats are crossed. With V_games and V_repeats the variances of the mean when clustered by each, and
    V_interaction the part that both contain:
        variance = V_repeats + max(0, V_games - V_interaction)
        df       = floor((repeats - 1) * variance / V_repeats), at most games - 1
    Two repeats often agree by chance, and the test would then reject 8% of the time, so with them df uses the square
    root of variance / V_repeats.
    Two sides add their V_repeats, with Welch's df in place of repeats - 1. Where V_repeats is 0, as with one repeat,
    the result is that of estimate_clustered_means.

    `estimates` maps each name to an expression in the measures and player_<measure>, such as 'regret - player_regret'.
    `repeats` is read twice, so declare it `not materialized` to let a filter on `keys` reach the scans.
    `run_estimates`, `events` and `scores` replace int_estimates, int_events and int_scores, for a subset.
    With `by_pair`, the input also has pair_id and group_df (its repeat_group's degrees of freedom). Sides are matched
    and repeats are centred within each pair_id, and the pairs are averaged within each event.

    Input:  one row per `keys`, side and run, with run_id, probe, split (one of `keys`), n_side_repeats;
            has_partial, which is true for every row of a group that holds a partial run;
            repeat_group and repeat_id: the side and run_id, or to pair the sides' repeats, 'a' and a shared index
    Output: `keys`, n_events, n_games; <name> with _se, _df, _low, _high and _repeat_sd (side a's);
            has_few_games; p_value, mde, has_zero_variance and _residuals for regret_diff, if it is one of `estimates`
#}
{% macro estimate_repeat_means(
    repeats, keys, estimates, sides=['a'], run_estimates=none, events=none, scores=none, by_pair=false
) %}
    {%- set block_keys = keys ~ ', game_id, event_id' ~ (', pair_id' if by_pair else '') %}
    {%- set pair_columns = 'pair_id, group_df' if by_pair else 'n_side_repeats - 1 as group_df' %}
    {%- set scales = {} %}
    {%- for name in estimates %}
        {%- do scales.update({name: 'max(regret_scale)' if name.startswith('regret') else '1'}) %}
    {%- endfor %}
    with key_games as (
        select
            pool as split,
            game_id,
            row_number() over (partition by pool order by game_id) as game_index,
            count(*) as n_events,
            {% for measure in list_measures() -%}
                fsum(player_{{ measure }}) as player_{{ measure }},
            {% endfor %}
        from (select *, unnest([split, 'all']) as pool from {{ events or ref('int_events') }})
        group by pool, game_id
    ),

    complete_runs as (
        select
            repeats.*,
            estimates.regret_scale,
            generate_subscripts(estimates.regret_by_game, 1) as game_index,
            {% for measure in list_measures() -%}
                estimates.{{ measure }} as {{ measure }}_mean,
                unnest(estimates.{{ measure }}_by_game) as {{ measure }}_residual,
            {% endfor %}
        from {{ repeats }} as repeats
        inner join {{ run_estimates or ref('int_estimates') }} as estimates using (run_id, probe, split)
        where estimates.stratum = 'all' and not repeats.has_partial
    ),

    partial_runs as (
        select * from {{ repeats }} where has_partial
    ),

    partial_scores as (
        select * rename (split as event_split) from {{ scores or ref('int_scores') }}
        semi join partial_runs using (run_id, probe)
    ),

    -- A block is a set of events that the same runs have: a game, whose sums int_estimates already holds,
    -- or one event for a group with a partial run.
    blocks as (
        select
            {{ keys }}, side, repeat_group, repeat_id, n_side_repeats, game_id, {{ pair_columns }},
            0 as event_id, n_events, regret_scale,
            {% for measure in list_measures() -%}
                {{ measure }}_residual + n_events * {{ measure }}_mean as {{ measure }}, player_{{ measure }},
            {% endfor %}
        from complete_runs
        inner join key_games using (split, game_index)
        union all
        select
            {{ keys }}, side, repeat_group, repeat_id, n_side_repeats, game_id, {{ pair_columns }},
            event_id, 1, greatest(regret, player_regret),
            {% for measure in list_measures() -%}
                {{ measure }}, player_{{ measure }},
            {% endfor %}
        from partial_runs
        inner join partial_scores using (run_id, probe)
        where split in (event_split, 'all')
    ),

    centred_blocks as (
        select
            *,
            count(*) over block as n_block_repeats,
            {% for name, value in estimates.items() -%}
                ({{ value }}) - avg({{ value }}) over block as {{ name }}_deviation,
            {% endfor %}
        from blocks
        window block as (partition by {{ block_keys }}, side)
        {% if sides | length > 1 -%}
            qualify count(distinct side) over (partition by {{ block_keys }}) = {{ sides | length }}
        {%- endif %}
    ),

    {% if by_pair -%}
        averaged_blocks as (
            select * replace (
                n_block_repeats * count(distinct pair_id) over (partition by {{ keys }}, game_id, event_id)
                    as n_block_repeats
            )
            from centred_blocks
        ),
    {%- endif %}

    cells as (
        select
            {{ keys }},
            repeat_group,
            game_id,
            n_side_repeats,
            max(group_df) as group_df,
            max(regret_scale) as regret_scale,
            sum(n_events / n_block_repeats) as weight,
            sum(if(side = 'a', n_events / n_block_repeats, 0)) as side_a_weight,
            weight / sum(weight) over run as weight_share,
            {% for name, value in estimates.items() -%}
                fsum(if(side = 'a', 1, -1) * ({{ value }}) / n_block_repeats) as {{ name }}_sum,
                sum(if(side = 'a', 1, -1) * {{ name }}_deviation / n_block_repeats) as {{ name }}_cell_deviation,
                sum({{ name }}_cell_deviation) over run as {{ name }}_run_deviation,
            {% endfor %}
        from {{ 'averaged_blocks' if by_pair else 'centred_blocks' }}
        group by {{ keys }}, repeat_group, repeat_id, n_side_repeats, game_id
        window run as (partition by {{ keys }}, repeat_group, repeat_id)
    ),

    -- Each `_ss` is this game's part of a sum of squares. A run's weight shares add up to 1.
    repeat_games as (
        select
            {{ keys }},
            game_id,
            max(regret_scale) as regret_scale,
            round(sum(side_a_weight)) as n_events,
            {% for side in sides -%}
                max(if(repeat_group = '{{ side }}', group_df, 0)) as group_df_{{ side }},
            {% endfor -%}
            {%- set correction = 'n_side_repeats / greatest(n_side_repeats - 1, 1)' -%}
            {% for name in estimates -%}
                fsum({{ name }}_sum) as {{ name }}_sum,
                sum({{ correction }} * pow({{ name }}_cell_deviation - weight_share * {{ name }}_run_deviation, 2))
                    as {{ name }}_interaction_ss,
                {% for side in sides -%}
                    sum((repeat_group = '{{ side }}')::integer * {{ correction }} * weight_share
                        * pow({{ name }}_run_deviation, 2)) as {{ name }}_repeat_ss_{{ side }},
                {% endfor -%}
            {% endfor %}
        from cells
        group by {{ keys }}, game_id
    ),

    game_estimates as (
        {% call estimate_clustered_means('repeat_games', keys, scales) %}
            {% for side in sides -%}
                max(group_df_{{ side }}) as repeat_df_{{ side }},
            {% endfor -%}
            {% for name, scale in scales.items() -%}
                sum({{ name }}_interaction_ss) as {{ name }}_interaction_ss,
                {% for side in sides -%}
                    {%- set se = 'sqrt(sum(' ~ name ~ '_repeat_ss_' ~ side ~ ')) / sum(games.n_events)' -%}
                    pow({{ snap_to_zero(se, scale) }}, 2) as {{ name }}_v_{{ side }},
                {% endfor -%}
            {% endfor %}
        {% endcall %}
    ),

    variances as (
        select
            {{ keys }},
            n_events,
            n_games,
            {{ 'regret_diff_residuals,' if 'regret_diff' in estimates }}
            {% for name in estimates -%}
                {{ name }},
                sqrt({{ name }}_v_a * (nullif(repeat_df_a, 0) + 1)) as {{ name }}_repeat_sd,
                {% for side in sides %}{{ '+' if not loop.first }} {{ name }}_v_{{ side }}{% endfor %}
                    as {{ name }}_v_repeats,
                {{ name }}_interaction_ss * n_games / nullif(n_games - 1, 0) / pow(n_events, 2)
                    as {{ name }}_v_interaction,
                case
                    when {{ name }}_v_repeats = 0 then pow({{ name }}_se, 2)
                    when n_games > 1
                        then {{ name }}_v_repeats + greatest(0, pow({{ name }}_se, 2) - {{ name }}_v_interaction)
                end as {{ name }}_variance,
                -- Welch's df, which is NULL for a V_repeats of 0. The 1e-9 keeps a whole number from rounding down.
                1e-9 + pow({{ name }}_v_repeats, 2) / nullif(
                    {% for side in sides -%}
                        {{ '+' if not loop.first }} pow({{ name }}_v_{{ side }}, 2) / greatest(repeat_df_{{ side }}, 1)
                    {%- endfor %},
                    0
                ) as {{ name }}_repeat_df,
                least(n_games - 1, floor({{ name }}_repeat_df * pow(
                    {{ name }}_variance / nullif({{ name }}_v_repeats, 0), if({{ name }}_repeat_df < 2, 0.5, 1)
                )))::bigint as {{ name }}_df,
            {% endfor %}
        from game_estimates
    ),

    quantile_lists as (
        select list(t_975 order by n_games) as t_975_by_df from {{ ref('int_t_quantiles') }} where n_games > 1
    )

    select
        variances.*,
        game_counts.has_few_games,
        {% for name in estimates -%}
            sqrt({{ name }}_variance) as {{ name }}_se,
            {{ compute_interval(name, 't_975_by_df[' ~ name ~ '_df]') }},
        {% endfor -%}
        {{ compute_t_test('regret_diff', 'regret_diff_df') if 'regret_diff' in estimates }}
    from variances
    cross join quantile_lists
    left join (select n_games, has_few_games from {{ ref('int_t_quantiles') }}) as game_counts
        on variances.n_games = game_counts.n_games
    {% if 'regret_diff' in estimates -%}
        left join {{ ref('int_t_quantiles') }} as quantiles on variances.regret_diff_df + 1 = quantiles.n_games
    {%- endif %}
{% endmacro %}
