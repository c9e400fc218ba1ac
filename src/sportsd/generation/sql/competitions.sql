-- Grain: one row per competition in competitions.json.
create or replace table competitions as
select
    competition_id as id,
    min(lower(trim(competition_gender))) as gender
from read_json(
    $paths,
    format = 'array',
    hive_partitioning = false,
    columns = { 'competition_id': 'bigint', 'competition_gender': 'varchar' }
)
group by competition_id;
