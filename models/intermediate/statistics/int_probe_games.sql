-- Grain: one row per run with ratings and game, with the sums that the three probe marts average.
-- They are stored, and made together, because comparing every pair of options is most of their cost.
{{ config(materialized='incremental_by_run') }}
{% set probes = list_rated_probes() %}
{% set pairs = list_probe_pairs() + [['product', 'q3_ev']] %}
{% for probe in probes %}{% do pairs.append([probe, 'ev_list']) %}{% endfor %}

with answers as not materialized (
    select * from {{ ref('int_answers') }}
    where {{ in_batch() }} and by_option is not null and probe <> 'choice'
),

events as (
    select
        *,
        list_sum(accuracy_list) as n_best,
        list_transform(accuracy_list, lambda accuracy: accuracy / n_best) as targets,
        list_avg(regret_list) as uniform_regret,
        1 / n_best - 1 / len(actions) as uniform_brier,
        1 / len(actions) as chance_same_top_rate
    from ({{ add_pair_signs(ref('int_events'), {'ev_list': 'ev_list'}) }})
),

pivoted as ({{ pivot_ratings('answers') }}),

files as ({{ classify_probabilities('answers') }}),

entries as (
    select
        pivoted.*,
        events.* exclude (event_id),
        files.* exclude (run_id, split),
        {% for probe in probes %}
            list_max(pivoted.{{ probe }}) as {{ probe }}_top,
        {% endfor %}
    from pivoted
    inner join events on pivoted.event_id = events.event_id
    left join files on pivoted.run_id = files.run_id and events.split = files.split
),

measured as (
    select
        *,
        {% for probe in probes %}
            list_transform({{ probe }}, lambda rating: (rating is not distinct from {{ probe }}_top)::double)
                as {{ probe }}_is_top,
        {% endfor %}
    from ({{ measure_probabilities('entries') }})
)

-- Each struct sums over the events in which its first measure is defined.
select
    run_id,
    split,
    game_id,
    any_value(sums_to_one_share) as sums_to_one_share,
    any_value(is_distribution) as is_distribution,
    {% for probe in probes %}
        {{ sum_defined({
            'spearman': probe ~ '_ev_list_spearman', 'kendall': probe ~ '_ev_list_kendall'
        }) }} as {{ probe }}_quality,
    {% endfor %}
    {% for a, b in list_probe_pairs() %}
        {{ sum_defined({
            'spearman': a ~ '_' ~ b ~ '_spearman',
            'kendall': a ~ '_' ~ b ~ '_kendall',
            'same_top_rate': 'list_dot_product(@a, @b) / list_sum(@a) / list_sum(@b)'
                | replace('@a', a ~ '_is_top') | replace('@b', b ~ '_is_top'),
            'chance_same_top_rate': 'chance_same_top_rate',
        }) }} as {{ a }}_{{ b }}_agreement,
    {% endfor %}
    {{ sum_defined({
        'brier': 'brier',
        'expected_regret': 'expected_regret',
        'uniform_regret': 'uniform_regret',
        'uniform_brier': 'uniform_brier',
    }) }} as as_distribution,
    max(expected_regret) as expected_regret_scale,
    {{ sum_defined({'product_spearman': 'product_q3_ev_spearman', 'product_error': 'product_error'}) }} as as_success
from ({{ correlate_ranks('measured', pairs, prepared=['ev_list']) }})
group by run_id, split, game_id
