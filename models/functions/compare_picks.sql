-- How often two contestants pick the same action, for each shared split and for `all`.
{{ config(meta={'parameters': 'name_a, name_b, probe_name := null'}) }}

with requested as (
    select unnest(['a', 'b']) as side, unnest([name_a, name_b]) as name, probe_name::varchar as requested_probe
),

sides as (
    select requested.side, runs.contestant, estimates.run_id, estimates.probe, estimates.split
    from requested
    left join {{ ref('int_runs') }} as runs on requested.name = runs.contestant
    left join {{ ref('int_estimates') }} as estimates
        on runs.run_id = estimates.run_id and estimates.stratum = 'all'
        and if(
            requested.requested_probe is null or runs.kind <> 'model',
            estimates.is_headline,
            requested.requested_probe = estimates.probe
        )
    qualify case
        when runs.contestant is null
            then error(concat('No contestant is named ', requested.name, '. The runs mart lists them.'))
        when count(estimates.run_id) over (partition by requested.side) = 0
            then error(concat(requested.name, ' has no scores', ' for the probe ' || requested.requested_probe, '.'))
        else true
    end
),

answers as (
    select sides.*, scores.event_id, scores.picks
    from {{ ref('int_scores') }} as scores
    inner join sides on scores.run_id = sides.run_id and scores.probe = sides.probe
    where sides.split in (scores.split, 'all') and scores.status = 'answered'
),

games as (
    select
        a.split,
        a.contestant as contestant_a,
        a.probe as probe_a,
        b.contestant as contestant_b,
        b.probe as probe_b,
        events.game_id,
        count(*) as n_events,
        -- A tied answer is a random pick among its actions.
        fsum(len(list_intersect(a.picks, b.picks)) / len(a.picks) / len(b.picks)) as agreement_sum,
        fsum(1 / len(events.actions)) as chance_agreement_sum
    from answers as a
    inner join answers as b on a.split = b.split and a.event_id = b.event_id
    inner join {{ ref('int_events') }} as events on a.event_id = events.event_id
    where a.side = 'a' and b.side = 'b'
    group by all
),

means as (
    {{ estimate_clustered_means(
        'games', 'split, contestant_a, probe_a, contestant_b, probe_b', {'agreement': '1'}, ['chance_agreement']
    ) }}
)

select
    split,
    contestant_a,
    probe_a,
    contestant_b,
    probe_b,
    n_events,
    n_games,
    agreement,
    agreement_se,
    {{ compute_interval('agreement') }},
    chance_agreement,
    has_few_games
from means
inner join {{ ref('int_t_quantiles') }} using (n_games)
order by split <> 'all', split
