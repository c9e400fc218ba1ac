{# The columns of `comparisons`, from the output of compare_ranked_runs. #}
{% macro select_comparisons(pair_tests) %}
    select
        tests.split,
        {% for side in ['a', 'b'] %}
            {{ side }}.kind as kind_{{ side }},
            {{ side }}.model as model_{{ side }},
            {{ side }}.condition as condition_{{ side }},
            {{ side }}.contestant as contestant_{{ side }},
            tests.probe_{{ side }},
        {% endfor %}
        n_events,
        n_games,
        {{ list_difference_columns() }},
        tests.p_holm,
        tests.family_size,
        tests.is_separated,
        a.kind = 'model' and b.kind = 'model' and tests.probe_a <> tests.probe_b as is_cross_probe
    from {{ pair_tests }} as tests
    inner join {{ ref('int_runs') }} as a on tests.run_a = a.run_id
    inner join {{ ref('int_runs') }} as b on tests.run_b = b.run_id
{% endmacro %}
