{#
    The best and worst rank that `pair_tests`, the output of compare_ranked_runs, allow. NULL unless it has every pair.

    Input:  run_id, contestant, split, rank
    Output: contestant, split, rank, rank_best, rank_worst, for the rows that have a rank
#}
{% macro compute_rank_ranges(ranks, pair_tests) %}
    {%- set has_every_pair = 'n_ranked <= ' ~ get_settings().max_compared %}
    select
        contestant,
        split,
        rank,
        if({{ has_every_pair }}, 1 + count(*) filter (where is_worse), null) as rank_best,
        if({{ has_every_pair }}, n_ranked - count(*) filter (where not is_worse), null) as rank_worst
    from (select *, count(*) over (partition by split) as n_ranked from {{ ranks }} where rank is not null)
    left join (
        select split, unnest([run_a, run_b]) as run_id, unnest([regret_diff > 0, regret_diff < 0]) as is_worse
        from {{ pair_tests }}
        where is_separated
    ) using (split, run_id)
    group by contestant, split, rank, n_ranked
{% endmacro %}
