-- These runs were made with another answer key. Their scores hold only if its letters were the same.
{{ config(severity='warn') }}

with records as (
    select * from {{ ref('stg_sportsd__run_records') }}
)

select file, null as uid, detail from {{ ref('check_run_records').render() }}('records') where not is_error
