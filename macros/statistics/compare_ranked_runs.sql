{#
    Holm-adjusted tests between the best `sportsd_max_compared` runs of each split, the better-ranked one as a.

    Input:  run_id, contestant, probe, split, rank. `estimates` is the output of estimate_means.
    Output: the output of estimate_differences, family_size, p_holm, is_separated
#}
{% macro compare_ranked_runs(ranks, estimates) %}
    with best_runs as (
        select run_id, probe, split, row_number() over (partition by split order by rank, contestant) as row_index
        from {{ ranks }}
        where rank is not null
        qualify row_index <= {{ get_settings().max_compared }}
    ),

    ranked_pairs as (
        select a.split, a.run_id as run_a, a.probe as probe_a, b.run_id as run_b, b.probe as probe_b
        from best_runs as a
        inner join best_runs as b on a.split = b.split and a.row_index < b.row_index
    ),

    pair_differences as ({{ subtract_complete_runs('ranked_pairs', estimates) }}),

    unadjusted_tests as ({{ add_difference_tests('pair_differences') }})

    select * from ({{ adjust_p_values('unadjusted_tests', 'split') }})
{% endmacro %}
