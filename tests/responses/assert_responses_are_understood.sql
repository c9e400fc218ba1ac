-- A response file cannot be scored as it stands. Fix it, or skip it with sportsd_exclude (--exclude).
select files.file, null as uid, arg_max(checks.validation_error, (checks.is_headline, checks.probe)) as detail
from {{ ref('int_probe_checks') }} as checks
inner join {{ ref('stg_sportsd__response_files') }} as files using (run_id, split)
where checks.validation_error is not null and files.role = 'response'
group by files.file
