-- Grain: one row per contestant, probe and pair of splits: a minus b.
with estimates as (
    select * from {{ ref('int_estimates') }} where stratum = 'all' and split <> 'all'
),

-- No game is in both splits, so their errors add in squares. The split with fewer games sets the degrees of freedom.
differences as (
    select
        a.run_id,
        a.probe,
        a.split as split_a,
        b.split as split_b,
        a.is_headline and b.is_headline as is_headline,
        a.is_partial or b.is_partial as is_partial,
        a.n_events as n_events_a,
        b.n_events as n_events_b,
        least(a.n_games, b.n_games) as n_games,
        {% for measure in list_measures() %}
            a.{{ measure }} as {{ measure }}_a,
            b.{{ measure }} as {{ measure }}_b,
            {{ snap_to_zero(
                'a.' ~ measure ~ ' - b.' ~ measure, 'greatest(a.regret, b.regret)' if measure == 'regret' else '1'
            ) }} as {{ measure }}_diff,
            sqrt(pow(a.{{ measure }}_se, 2) + pow(b.{{ measure }}_se, 2)) as {{ measure }}_diff_se,
        {% endfor %}
    from estimates as a
    inner join estimates as b on a.run_id = b.run_id and a.probe = b.probe and a.split < b.split
),

tests as (
    select
        runs.kind,
        runs.model,
        runs.condition,
        runs.contestant,
        differences.*,
        quantiles.has_few_games,
        {% for measure in list_measures() %}
            {{ compute_interval(measure ~ '_diff') }},
        {% endfor %}
        {{ compute_t_test('regret_diff') }}
    from differences
    inner join {{ ref('int_runs') }} as runs using (run_id)
    left join {{ ref('int_t_quantiles') }} as quantiles using (n_games)
)

select
    kind,
    model,
    condition,
    contestant,
    probe,
    split_a,
    split_b,
    is_headline,
    is_partial,
    n_events_a,
    n_events_b,
    n_games,
    {% for measure in list_measures() %}
        {{ measure }}_a,
        {{ measure }}_b,
    {% endfor %}
    {{ list_difference_columns() }},
    p_holm,
    family_size,
    is_separated
from ({{ adjust_p_values('tests', 'kind, condition, probe, split_a, split_b') }})
