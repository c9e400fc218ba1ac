-- A response file cannot be scored as it stands. Fix it, or skip it with sportsd_exclude (--exclude).
select files.file, null as uid, arg_max(checks.refusal, (checks.is_headline, checks.probe)) as detail
from {{ ref('int_probe_checks') }} as checks
inner join {{ ref('stg_sportsd__response_files') }} as files
    on checks.run_id = files.run_id and checks.split = files.split
where checks.refusal is not null
group by files.file
