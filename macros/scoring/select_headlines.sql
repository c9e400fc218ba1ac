{#
    Input:  run_id, and any other columns about the run
    Output: the input, probe, headline_splits (the splits, or `all`, in which it is the run's headline)
#}
{% macro select_headlines(runs) %}
    select runs.*, estimates.probe, list(estimates.split) as headline_splits
    from {{ ref('int_estimates') }} as estimates
    inner join {{ runs }} as runs on estimates.run_id = runs.run_id
    where estimates.is_headline and estimates.stratum = 'all'
    group by all
{% endmacro %}
