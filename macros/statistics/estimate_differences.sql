{#
    Paired differences between runs, a minus b.
    Complete runs share every event, so the residuals of their difference are the difference of their residuals.
    A pair with a partial run is computed from the events that both have, and has no row if there are none.

    Input:  split, run_a, probe_a, run_b, probe_b, has_partial
    Output: split, run_a, probe_a, run_b, probe_b, n_events, n_games, and list_difference_columns()
#}
{% macro estimate_differences(pairs) %}
    {%- set keys = 'split, run_a, probe_a, run_b, probe_b' %}
    with run_means as not materialized (
        select * from {{ ref('int_estimates') }} where stratum = 'all'
    ),

    complete_pairs as (
        select
            pairs.{{ keys }},
            a.n_events,
            a.n_games,
            {% for measure in list_measures() -%}
                {%- set scale = 'greatest(a.regret_scale, b.regret_scale)' if measure == 'regret' else '1' -%}
                {%- set norm = 'list_distance(a.' ~ measure ~ '_by_game, b.' ~ measure ~ '_by_game)' -%}
                {{ snap_to_zero('a.' ~ measure ~ ' - b.' ~ measure, scale) }} as {{ measure }}_diff,
                {{ compute_standard_error(norm, 'a.n_games', 'a.n_events', scale) }} as {{ measure }}_diff_se,
            {% endfor %}
        from {{ pairs }} as pairs
        {% for side in ['a', 'b'] -%}
            inner join run_means as {{ side }}
                on pairs.run_{{ side }} = {{ side }}.run_id and pairs.probe_{{ side }} = {{ side }}.probe
                and pairs.split = {{ side }}.split
        {% endfor -%}
        where not pairs.has_partial
    ),

    shared_games as (
        select
            pairs.{{ keys }},
            a.game_id,
            count(*) as n_events,
            max(greatest(a.regret, b.regret)) as regret_scale,
            {% for measure in list_measures() -%}
                fsum(a.{{ measure }} - b.{{ measure }}) as {{ measure }}_diff_sum,
            {% endfor %}
        from {{ pairs }} as pairs
        inner join {{ ref('int_scores') }} as a on pairs.run_a = a.run_id and pairs.probe_a = a.probe
        inner join {{ ref('int_scores') }} as b
            on pairs.run_b = b.run_id and pairs.probe_b = b.probe and a.event_id = b.event_id
        where pairs.has_partial and pairs.split in (a.split, 'all')
        group by all
    ),

    partial_pairs as (
        {{ estimate_clustered_means(
            'shared_games', keys, {'regret_diff': 'max(regret_scale)', 'skill_diff': '1', 'accuracy_diff': '1'}
        ) }}
    ),

    differences as (
        select * from complete_pairs
        union all by name
        select * exclude (game_ids, {{ list_measures() | join('_diff_residuals, ') }}_diff_residuals) from partial_pairs
    )

    select
        differences.*,
        quantiles.has_few_games,
        {% for measure in list_measures() -%}
            {{ compute_interval(measure ~ '_diff') }},
        {% endfor -%}
        {{ compute_t_test('regret_diff') }}
    from differences
    left join {{ ref('int_t_quantiles') }} as quantiles using (n_games)
{% endmacro %}
