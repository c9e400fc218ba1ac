-- Each row of a ground-truth file needs a uid of its own.
select
    file, uid, if(uid is null, 'row ' || min(line) || ' has a blank uid', 'occurs ' || count(*) || ' times') as detail
from {{ ref('stg_sportsd__ground_truth') }}
group by file, uid
having count(*) > 1 or uid is null
