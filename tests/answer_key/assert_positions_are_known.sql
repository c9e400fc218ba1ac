-- pitch_x and pitch_y are NULL for these events, so zones, maps and the text prompt omit their position.
{{ config(severity='warn') }}

select null as file, null as uid, count(*) || ' events: ' || unknown_reason as detail
from {{ ref('int_ball_positions') }}
where unknown_reason is not null
group by unknown_reason
