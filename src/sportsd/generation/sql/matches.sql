-- Grain: one row per game in the files under matches/.
create or replace table matches as
select
    coalesce(matches.match_id, error('a match has no match_id')) as game_id,
    get_team_name(matches.home_team.home_team_name) as home_name,
    get_team_name(matches.away_team.away_team_name) as away_name,
    -- A club has no code that is widely known, so its name stands for it.
    coalesce(home_codes.code, sanitize_name(home_name, '')) as home_code,
    coalesce(away_codes.code, sanitize_name(away_name, '')) as away_code,
    -- Two teams can meet twice.
    concat_ws('_', home_code, away_code, matches.match_id, 'GAME') as game,
    home_name || ' v ' || away_name as game_name,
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
left join fifa_codes as home_codes on get_team_name(matches.home_team.home_team_name) = home_codes.team
left join fifa_codes as away_codes on get_team_name(matches.away_team.away_team_name) = away_codes.team
qualify row_number() over (partition by matches.match_id order by matches.competition, matches.season) = 1;
