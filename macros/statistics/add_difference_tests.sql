{#
    Input:  n_games, <measure>_diff and <measure>_diff_se
    Output: the input, and the rest of list_difference_columns()
#}
{% macro add_difference_tests(differences) %}
    select
        differences.*,
        quantiles.has_few_games,
        {% for measure in list_measures() -%}
            {{ compute_interval(measure ~ '_diff') }},
        {% endfor -%}
        {{ compute_t_test('regret_diff') }}
    from {{ differences }} as differences
    left join {{ ref('int_t_quantiles') }} as quantiles using (n_games)
{% endmacro %}
