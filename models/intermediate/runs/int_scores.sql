-- Grain: one row per contestant, probe and event, with the scores of its answer and of the player's.
{{ config(materialized='view') }}

select
    answers.run_id,
    answers.probe,
    answers.split,
    event_id,
    events.game_id,
    events.stratum,
    events.has_no_choice,
    answers.status,
    answers.picks,
    {% for measure in list_measures() %}
        {{ average_option_scores(measure, 'answers.picks') }} as {{ measure }},
        events.player_{{ measure }},
    {% endfor %}
from {{ ref('int_answers') }} as answers
inner join {{ ref('int_events') }} as events using (event_id)
