-- Grain: one row per event, with the ball's position in metres: attack towards x = 105, y upwards. NULL is unknown.
-- The card gives neither the units nor whether actor_x is already normalised for attack_dir and mirrored.
with events as (
    select
        ground_truth.*,
        ground_truth.actor_x between -2 and 122 and ground_truth.actor_y between -2 and 82 as is_on_pitch,
        events.shot_position is not null as offers_shot,
        coalesce(events.player_position = events.shot_position, ground_truth.human_label = 'SHOOT') as is_shot
    from {{ ref('int_key_events') }} as events
    inner join {{ ref('stg_sportsd__ground_truth') }} as ground_truth using (split, uid)
),

-- A key that exceeds 105 x 68 is on StatsBomb's 120 x 80 grid. Fractions and centred coordinates are on neither.
units as (
    select
        avg(is_on_pitch::integer) >= 0.75 and max(actor_x) > 2 as has_known_units,
        coalesce(avg((actor_x > 108 or actor_y > 71)::integer) filter (where is_on_pitch) > 0.01, false)
            as is_statsbomb_grid,
        not bool_and(offers_shot) as offers_shot_selectively
    from events
),

scaled as (
    select
        events.*,
        units.offers_shot_selectively,
        case when is_on_pitch and has_known_units then if(is_statsbomb_grid, actor_x * (105 / 120), actor_x) end as x,
        -- StatsBomb's y runs downwards.
        case when x is not null then if(is_statsbomb_grid, 68 - actor_y * (68 / 80), actor_y) end as y
    from events
    cross join units
),

-- Shots are taken in the attacking half. Where the players took none, the events that offer one decide.
oriented as (
    select
        *,
        avg(case when is_shot then (x > 52.5)::integer end) over orientation as shot_share,
        avg(case when offers_shot then (x > 52.5)::integer end) over orientation as offer_share,
        case
            when coalesce(shot_share, offer_share) >= 0.9 then false
            when shot_share <= 0.1 then true
            when shot_share is null and offer_share <= 0.1
                and (offers_shot_selectively or count(x) over orientation >= 10) then true
        end as is_reversed
    from scaled
    window orientation as (partition by lower(attack_dir), mirrored)
)

-- A holdout states the positions, since its few games may show neither the units nor the direction.
select
    split,
    uid,
    if(is_position_stated, stated_pitch_x, case is_reversed when true then 105 - x when false then x end) as pitch_x,
    if(is_position_stated, stated_pitch_y, case is_reversed when true then 68 - y when false then y end) as pitch_y,
    case
        when is_position_stated then null
        when is_on_pitch and x is null then 'the coordinates are neither metres nor StatsBomb''s grid'
        when x is not null and is_reversed is null then concat(
            'the shots do not show the direction of attack for attack_dir = ', coalesce(attack_dir, 'NULL'),
            ' and mirrored = ', coalesce(mirrored::varchar, 'NULL')
        )
    end as unknown_reason
from oriented
