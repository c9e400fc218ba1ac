-- sportsd_where (--where) and sportsd_subset (--subset) must name events of the key. --forget drops either.
with key_events as (
    select * from {{ ref('int_key_events') }}
)

select subset.file, subset.fields['uid'] as uid, 'is not an event of the answer key' as detail
from {{ ref('stg_sportsd__key_records') }} as subset
anti join key_events
    on subset.fields['uid'] = key_events.uid and coalesce(subset.fields['split'] = key_events.split, true)
where subset.role = 'subset'
union all
select null as file, null as uid, 'the subset has none of the ' || count(*) || ' events' as detail
from key_events
having count(*) > 0 and not exists (select 1 from {{ ref('events') }})
