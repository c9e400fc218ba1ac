{#
    Means over events for each run, probe, `by` column, and split or `all`. A group with no event has NULL means.

    `estimates` maps each name that gets an interval to the magnitude of its values: '1', or else it is read from the
    column <name>_scale. `references` get a mean alone. A reference named <name>_chance_variance gives that estimate
    the floor of apply_chance_floor.
    The run's names stay in every group, so that a filter on one of them reaches the scan.

    Input:  run_id, kind, model, condition, contestant, probe, split, `by`, game_id, n_events, and <name>_sum, which
            is NULL if n_events is 0
    Output: run_id, kind, model, condition, contestant, probe, split, `by`, is_headline, is_partial, n_events,
            n_undefined, n_games, <name>; for `estimates` also <name>_se, _low and _high; the columns of int_t_quantiles
#}
{% macro estimate_game_means(games, estimates, references=[], by=[]) %}
    {%- set scales = {} %}
    {%- for name, scale in estimates.items() %}
        {%- do scales.update({name: '1' if scale == '1' else 'coalesce(max(' ~ name ~ '_scale), 0)'}) %}
    {%- endfor %}
    with pooled as (
        select * replace (unnest([split, 'all']) as split) from {{ games }}
    ),

    means as (
        select * replace (
            {% for name in estimates if name ~ '_chance_variance' in references -%}
                {{ apply_chance_floor(name ~ '_se', name ~ '_chance_variance', 'n_events') }} as {{ name }}_se,
            {% endfor -%}
            n_events as n_events
        )
        from ({{ estimate_clustered_means('pooled', list_group_columns(by), scales, references) }})
    )

    select
        means.* exclude (game_ids, {{ estimates | join('_residuals, ') }}_residuals),
        quantiles.* exclude (n_games),
        scored.is_headline,
        scored.is_partial,
        scored.n_scored - means.n_events as n_undefined,
        {% for name in estimates -%}
            {{ compute_interval(name) }},
        {% endfor %}
    from means
    inner join (
        select run_id, probe, split, is_headline, is_partial, n_events as n_scored
        from {{ ref('int_estimates') }}
        where stratum = 'all'
    ) as scored using (run_id, probe, split)
    left join {{ ref('int_t_quantiles') }} as quantiles using (n_games)
{% endmacro %}

{% macro list_group_columns(by) -%}
    {{ (['run_id, kind, model, condition, contestant, probe, split'] + by) | join(', ') }}
{%- endmacro %}
