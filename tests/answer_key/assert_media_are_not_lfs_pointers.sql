-- Some media are Git LFS pointers, and count as absent. Run `git lfs pull` in the release to download them.
{{ config(severity='warn') }}

select min(path) as file, null as uid, 'is one of ' || count(*) || ' pointers' as detail
from {{ ref('stg_sportsd__media') }}
where is_lfs_pointer
having count(*) > 0
