{#
    Paired differences between runs, a minus b.
    A pair with a partial run is computed from the events that both have, and has no row if there are none.

    Input:  split, run_a, probe_a, run_b, probe_b, has_partial
    Output: split, run_a, probe_a, run_b, probe_b, n_events, n_games, and list_difference_columns()
#}
{% macro estimate_differences(pairs) %}
    {%- set keys = 'split, run_a, probe_a, run_b, probe_b' %}
    with partial_pairs as (
        select * from {{ pairs }} where has_partial
    ),

    paired_scores as (
        select * from {{ ref('int_scores') }}
        semi join (
            select unnest([run_a, run_b]) as run_id, unnest([probe_a, probe_b]) as probe from partial_pairs
        ) using (run_id, probe)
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
        from partial_pairs as pairs
        inner join paired_scores as a on pairs.run_a = a.run_id and pairs.probe_a = a.probe
        inner join paired_scores as b on pairs.run_b = b.run_id and pairs.probe_b = b.probe and a.event_id = b.event_id
        where pairs.split in (a.split, 'all')
        group by all
    ),

    all_differences as (
        {{ subtract_complete_runs('(select * from ' ~ pairs ~ ' where not has_partial)', ref('int_estimates')) }}
        union all by name
        select * exclude (game_ids, {{ list_measures() | join('_diff_residuals, ') }}_diff_residuals)
        from ({{ estimate_clustered_means(
            'shared_games', keys, {'regret_diff': 'max(regret_scale)', 'skill_diff': '1', 'accuracy_diff': '1'}
        ) }})
    )

    {{ add_difference_tests('all_differences') }}
{% endmacro %}
