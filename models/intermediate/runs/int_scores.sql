-- Grain: one row per contestant, probe and event, with the scores of its answer and of the player's.
{{ config(materialized='view') }}

select
    run_id,
    probe,
    split,
    event_id,
    game_id,
    stratum,
    status,
    picks,
    {% for measure in list_measures() %}
        {{ measure }},
        player_{{ measure }},
    {% endfor %}
from ({{ score_answers(ref('int_answers')) }})
where game_id is not null
