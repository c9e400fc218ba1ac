-- Grain: one row per action that a team takes with the ball under control. Shoot-outs (period 5) are left out.
-- A label is a probability of a goal within a window of such actions, 1 - product(1 - xG). It has the same mean as
-- VAEP's label, a goal or none, and far less variance.
create or replace table labels as
with controlled_actions as (
    select
        game_id,
        period,
        action_index,
        event_uuid,
        seconds,
        team,
        xg,
        team = min(team) over (partition by game_id) as is_first_team,
        get_cell_index(start_x, start_y) as cell_index,
        if(is_first_team, 1 - xg, 1) as first_team_miss,
        if(is_first_team, 1, 1 - xg) as second_team_miss
    from actions
    where
        period < 5
        and start_x is not null
        and not regexp_matches(action_type, '^(foul|tackle|interception|clearance|bad_touch|keeper)')
),

windowed_actions as (
    select
        *,
        1 - coalesce(product(first_team_miss) over short_window, 1) as first_team_short,
        1 - coalesce(product(second_team_miss) over short_window, 1) as second_team_short,
        1 - product(first_team_miss) over long_window as first_team_long,
        1 - product(second_team_miss) over long_window as second_team_long,
        lead(cell_index, getvariable('label_horizon') + 1) over chronological as final_cell_index,
        lead(team, getvariable('label_horizon') + 1) over chronological as final_team,
        sum(if(is_first_team, xg, -xg)) over time_window as first_team_net_xg
    from controlled_actions
    window
        chronological as (partition by game_id, period order by action_index),
        short_window as (chronological rows between 1 following and getvariable('label_horizon') following),
        long_window as (chronological rows between current row and 9 following),
        time_window as (
            partition by game_id, period order by seconds
            range between current row and getvariable('realized_seconds') following
        )
)

select
    game_id,
    event_uuid,
    cell_index,
    -- The location models' labels: this action and the nine after it.
    if(is_first_team, first_team_long, second_team_long) as location_scoring,
    if(is_first_team, second_team_long, first_team_long) as location_conceding,
    -- The value models' labels: the next few actions, and then the value of the ball's location.
    if(is_first_team, first_team_short, second_team_short) as scoring,
    if(is_first_team, second_team_short, first_team_short) as conceding,
    coalesce(final_cell_index, 0) as final_cell_index,
    coalesce(final_team = team, false) as ends_with_team,
    coalesce(final_team <> team, false) as ends_with_opponent,
    -- What happened, for testing the key. No model is fitted to it.
    if(is_first_team, 1, -1) * first_team_net_xg as realized_value
from windowed_actions;

-- Grain: one row per game and cell.
create or replace table cell_labels as
select
    game_id,
    cell_index,
    count(*) as n_actions,
    sum(location_scoring) as scoring_sum,
    sum(location_conceding) as conceding_sum
from labels
group by game_id, cell_index;
