-- Grain: one row per game in the files under matches/.
create or replace table matches as
select
    coalesce(matches.match_id, error('a match has no match_id')) as game_id,
    -- Two teams can meet twice, and three letters can stand for two teams.
    concat_ws(
        '_',
        upper(left(sanitize_name(matches.home_team.home_team_name), 3)),
        upper(left(sanitize_name(matches.away_team.away_team_name), 3)),
        matches.match_id,
        'GAME'
    ) as game,
    if(coalesce(competitions.gender, matches.home_team.home_team_gender) = 'female', 'women', 'men') as split,
    matches.competition.competition_id as competition_id,
    matches.competition.competition_name as competition_name,
    matches.season.season_id as season_id,
    matches.season.season_name as season_name,
    -- The values of --competition that select this game.
    list_transform(
        [
            competition_id::varchar,
            competition_name,
            concat(competition_id, '/', season_id),
            concat(competition_name, '/', season_name),
            concat(competition_name, ' ', season_name)
        ],
        lambda selector: lower(selector)
    ) as selectors
from read_json(
    $paths,
    format = 'array',
    hive_partitioning = false,
    columns = {
        'match_id': 'bigint',
        'competition': 'struct(competition_id bigint, competition_name varchar)',
        'season': 'struct(season_id bigint, season_name varchar)',
        'home_team': 'struct(home_team_name varchar, home_team_gender varchar)',
        'away_team': 'struct(away_team_name varchar)'
    }
) as matches
left join competitions on matches.competition.competition_id = competitions.id
qualify row_number() over (partition by matches.match_id order by matches.competition, matches.season) = 1;
