-- Grain: one row per contestant, split or `all`, dimension and bucket, on its headline probe.
{% set zone_length, zone_width = 105 / 6, 68 / 3 %}

-- The quartiles of the positive margins, to two significant digits, so that the buckets fit the release's scale.
with margin_quartiles as (
    select
        list_sort(list_distinct(list_transform(
            coalesce(quantile_disc(round(margin, 12), [0.25, 0.5, 0.75]), []),
            lambda quartile: format('{:.2g}', quartile)::double
        ))) as margin_cuts
    from {{ ref('events') }}
    where round(margin, 12) > 0
),

contexts as (
    select
        numbered.event_id,
        events.n_options,
        events.v_optimal - events.v_chance as chance_regret,
        case when events.pitch_x between 0 and 105 and events.pitch_y between 0 and 68
            then least(floor(events.pitch_x / {{ zone_length }}), 5) * 3
            + least(floor(events.pitch_y / {{ zone_width }}), 2)
        end as zone,
        case when events.minute >= 0 then least(events.minute // 15, 6) end as phase,
        case when events.margin is not null
            then len(list_filter(margin_quartiles.margin_cuts, lambda cut: round(events.margin, 12) >= cut))
        end as margin_band
    from {{ ref('events') }} as events
    inner join {{ ref('int_events') }} as numbered on events.split = numbered.split and events.uid = numbered.uid
    cross join margin_quartiles
),

buckets as (
    select
        event_id,
        chance_regret,
        unnest(['zone', 'phase', 'n_options', 'margin']) as dimension,
        unnest([zone + 1, phase + 1, n_options, margin_band + 1])::integer as bucket_order
    from contexts
),

answers as (
    select scores.*, buckets.* exclude (event_id), scores.regret - scores.player_regret as regret_diff
    from {{ ref('int_headline_scores') }} as scores
    inner join buckets on scores.event_id = buckets.event_id
),

bounded as (
    select
        *,
        case when dimension = 'zone' then (bucket_order - 1) // 3 * {{ zone_length }}::double end as x_min,
        case when dimension = 'zone' then (bucket_order - 1) % 3 * 68 / 3 end as y_min,
        x_min + {{ zone_length }} as x_max,
        case when dimension = 'zone' then ((bucket_order - 1) % 3 + 1) * 68 / 3 end as y_max
    from ({{ estimate_event_means(
        'answers',
        {'regret': 'regret', 'regret_diff': 'greatest(regret, player_regret)'},
        ['skill', 'accuracy', 'player_regret', 'chance_regret'],
        by=['dimension', 'bucket_order'],
    ) }})
    where is_headline
)

select
    kind,
    model,
    condition,
    contestant,
    probe,
    split,
    dimension,
    case
        when bucket_order is null then 'unknown'
        when dimension = 'zone' then format('x {:g}-{:g}, y {:.0f}-{:.0f}', x_min, x_max, y_min, y_max)
        when dimension = 'phase' then ['0-14', '15-29', '30-44', '45-59', '60-74', '75-89', '90+'][bucket_order]
        when dimension = 'margin' then coalesce(
            format('{:g}-{:g}', margin_cuts[bucket_order - 1], margin_cuts[bucket_order]),
            format('under {:g}', margin_cuts[bucket_order]),
            format('{:g}+', coalesce(margin_cuts[-1], 0))
        )
        else bucket_order::varchar
    end as bucket,
    bucket_order,
    x_min,
    x_max,
    y_min,
    y_max,
    is_partial,
    n_events,
    n_games,
    {{ list_estimate_columns(['regret']) }},
    skill,
    accuracy,
    player_regret,
    chance_regret,
    {{ list_estimate_columns(['regret_diff']) }},
    has_few_games
from bounded
cross join margin_quartiles
