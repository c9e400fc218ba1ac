-- Each option needs a uid, a game, an action and a type, and occurs once in its event.
select
    file,
    uid,
    case
        when count(*) > 1 and uid is not null and label is not null then 'offers ' || label || ' more than once'
        else 'row ' || min(line) || ' has a blank uid, game, action or type'
    end as detail
from {{ ref('stg_sportsd__options') }}
group by file, uid, label
having count(*) > 1 or bool_or(uid is null or game is null or label is null or action_type is null)
