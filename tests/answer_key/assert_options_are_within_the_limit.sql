-- An event has more options than sportsd takes. Is the uid column right?
select file, uid, count(*) || ' options, and the limit is {{ get_limits().options_per_event }}' as detail
from {{ ref('stg_sportsd__options') }}
group by file, uid
having count(*) > {{ get_limits().options_per_event }}
