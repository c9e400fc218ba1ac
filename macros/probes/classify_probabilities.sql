{#
    Decides how to read each file's q1_prob: as a distribution over the options, or as each one's chance of success.

    Input:  rows of int_answers, for whole runs
    Output: run_id, split, unit (1, or 100 for percent), and the run's sums_to_one_share and is_distribution
#}
{% macro classify_probabilities(answers) %}
    {%- set sum_tolerance, min_share = 0.1, 0.9 %}
    -- A total near 100 is a total near 1, in percent.
    select
        run_id,
        split,
        if(count_if(total is not null and list_max(by_option) > 1) * 2 > count(total), 100, 1) as unit,
        sum(count_if(round(least(abs(total - 1), abs(total / 100 - 1)), 12) <= {{ sum_tolerance }})) over run
        / nullif(sum(count(total)) over run, 0) as sums_to_one_share,
        sums_to_one_share >= {{ min_share }} as is_distribution
    from (
        -- A list of actions in order has no numbers, and so no total.
        select *, case when shape <> 'order' then list_sum(by_option) end as total
        from {{ answers }}
        where probe = 'q1_prob'
    )
    group by run_id, split
    window run as (partition by run_id)
{% endmacro %}
