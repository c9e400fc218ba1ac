-- Grain: one row per split or `all` and stratum or `all`.
with choices as (
    select
        runs.*,
        'choice' as probe,
        events.split,
        events.game_id,
        unnest([events.stratum, 'all']) as stratum,
        events.player_regret as regret,
        (events.player_regret = 0)::double as zero_regret_share,
        facts.realized_delta,
        (facts.realized_delta = 0)::double as zero_delta_share,
        (disagreements.uid is not null)::double as disagreement_share
    from {{ ref('int_events') }} as events
    inner join {{ ref('int_key_facts') }} as facts on events.split = facts.split and events.uid = facts.uid
    left join {{ ref('player_disagreements') }} as disagreements
        on events.split = disagreements.split and events.uid = disagreements.uid
    cross join {{ ref('int_runs') }} as runs
    where runs.kind = 'human'
)

select
    split,
    stratum,
    n_events,
    n_games,
    {{ list_estimate_columns(['regret']) }},
    realized_delta,
    realized_delta_se,
    -- Delta is a shortfall, so its interval stops at 0, unless this key has negative values.
    if(realized_delta_low < 0 and (select min(realized_delta) from choices) >= 0, 0, realized_delta_low)
        as realized_delta_low,
    realized_delta_high,
    zero_regret_share,
    zero_delta_share,
    round(disagreement_share * n_events)::bigint as n_disagreements,
    has_few_games
from ({{ estimate_event_means(
    'choices',
    {'regret': 'regret', 'realized_delta': 'abs(realized_delta)'},
    ['zero_regret_share', 'zero_delta_share', 'disagreement_share'],
    by=['stratum'],
    defined='isfinite(realized_delta)',
) }})
