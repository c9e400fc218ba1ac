-- Grain: one row per contestant and split or `all`: `leaderboard` and `versus_players` on the events of a relation.
{{ config(meta={'parameters': 'relation_name, probe_name := null, contestants := null'}) }}

with {{ define_subset_events('relation_name') }},

{{ define_subset_ranks('probe_name', 'contestants') }},

-- A range needs every pair, so past the limit none is tested.
compared_ranks as (
    select * from subset_ranks qualify count(*) over (partition by split) <= {{ get_settings().max_compared }}
),

pair_tests as ({{ compare_ranked_runs('compared_ranks', 'subset_estimates') }}),

rank_ranges as ({{ compute_rank_ranges('subset_ranks', 'pair_tests') }}),

tests as (
    select * replace (if(kind = 'human', null, p_value) as p_value) from run_estimates
)

select
    {{ list_leaderboard_columns() }},
    {{ list_estimate_columns(['regret_diff', 'skill_diff', 'accuracy_diff']) }},
    p_value,
    mde,
    has_zero_variance,
    p_holm,
    family_size,
    case when kind <> 'human' then {{ compute_verdict('p_holm') }} end as verdict,
    n_won,
    n_tied,
    n_lost,
    subset_sizes.n_key_events as n_subset_events,
    release_sizes.n_key_events as n_release_events
from ({{ adjust_p_values('tests', 'kind, condition, probe, split') }}) as adjusted_tests
left join rank_ranges using (split, contestant)
inner join subset_sizes using (split, stratum)
inner join {{ ref('int_group_sizes') }} as release_sizes using (split, stratum)
order by split <> 'all', split, is_partial, round(regret, 12), contestant
