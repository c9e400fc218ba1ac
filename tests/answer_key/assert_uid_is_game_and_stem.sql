-- A uid was expected to be <game>__<stem>.
{{ config(severity='warn') }}

select file, uid, concat('has the game "', game, '" and the stem "', stem, '"') as detail
from {{ ref('stg_sportsd__ground_truth') }}
where uid is distinct from game || '__' || stem
