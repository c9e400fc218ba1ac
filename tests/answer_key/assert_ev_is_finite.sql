-- Every option needs a finite ev.
select file, uid, concat(action, ' has the ev "', ev_text, '"') as detail
from {{ ref('stg_sportsd__options') }}
where not coalesce(isfinite(ev), false)
