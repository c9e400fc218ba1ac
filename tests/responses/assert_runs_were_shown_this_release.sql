-- A run was made on another release. Build with that release, or skip the run with sportsd_exclude (--exclude).
with records as (
    select * from {{ ref('stg_sportsd__run_records') }} as run_records
    semi join {{ ref('stg_sportsd__response_files') }} as files
        on run_records.contestant = files.name and run_records.split = files.split and files.role = 'response'
)

select file, null as uid, detail from {{ ref('check_run_records').render() }}('records') where is_error
