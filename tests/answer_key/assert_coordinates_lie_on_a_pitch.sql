-- actor_x and actor_y were expected to lie on a pitch of at most 120 by 80.
{{ config(severity='warn') }}

select file, uid, concat('is at (', actor_x, ', ', actor_y, ')') as detail
from {{ ref('stg_sportsd__ground_truth') }}
where not coalesce(actor_x between -2 and 122 and actor_y between -2 and 82, false)
