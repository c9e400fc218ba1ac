{#
    Adds `model` and `condition` to `runs`, from its columns `name` and `recorded_condition`. A __suffix is a condition
    only if the `conditions` seed lists it, or if the run's record does.
#}
{% macro split_run_name(runs) %}
    select
        runs.* exclude (suffix),
        if(list_contains(listed.suffixes, suffix) or suffix = recorded_condition, suffix, 'full') as condition,
        if(condition = 'full', name, name[:-length(suffix) - 3]) as model
    from (select *, nullif(regexp_extract(name, '(?s)^.+__(.+)$', 1), '') as suffix from {{ runs }}) as runs
    cross join (select list(condition) as suffixes from {{ ref('conditions') }} where is_suffix) as listed
{% endmacro %}
