-- These replies files were skipped. The scores do not depend on them.
{{ config(severity='warn') }}

select files.file, null as uid, replies.error_message as detail
from {{ ref('stg_sportsd__replies') }} as replies
inner join {{ ref('stg_sportsd__response_files') }} as files using (run_id, split)
where replies.error_message is not null and files.role = 'replies'
union all
select file, null as uid, error_message as detail
from {{ ref('stg_sportsd__response_paths') }}
where error_message is not null and role = 'replies'
