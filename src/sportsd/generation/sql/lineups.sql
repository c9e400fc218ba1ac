-- Grain: one row per game and player who has a nickname, which is the name that the public knows.
create or replace table lineups as
select
    game_id,
    member.player_name as player,
    min(trim(member.player_nickname)) as nickname
from (
    select get_game_id(filename) as game_id, unnest(lineup) as member
    from read_json(
        $paths,
        format = 'array',
        filename = true,
        hive_partitioning = false,
        columns = { 'lineup': 'struct(player_name varchar, player_nickname varchar)[]' }
    )
)
where trim(member.player_nickname) <> ''
group by all;
