{#
    A row's rank is 1 plus the number of ranked runs in its split with less regret, so equal regret shares a rank.
    A ranked run with the row's own name is the run that it would replace, and does not count.

    Input:  split, contestant, regret, is_ranked. The ranked runs in a split are distinct contestants.
    Output: the input, rank
#}
{% macro rank_by_regret(runs) %}
    select
        runs.*,
        1 + count(case when runs.is_ranked then 1 end) over (
            partition by runs.split
            order by runs.regret range between unbounded preceding and {{ get_regret_tolerance() }} preceding
        ) - (replaced.contestant is not null)::integer as rank
    from {{ runs }} as runs
    left join {{ runs }} as replaced
        on runs.split = replaced.split and runs.contestant = replaced.contestant
        and replaced.is_ranked and replaced.regret <= runs.regret - {{ get_regret_tolerance() }}
{% endmacro %}
