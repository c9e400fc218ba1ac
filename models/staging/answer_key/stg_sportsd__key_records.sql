-- Grain: one row per record of each CSV of the answer key, as text, and one with line 0 for its header.
{% set files = ref('stg_sportsd__key_files') %}
{% set patterns = fetch_value(
    'select to_json(list(' ~ escape_glob('path') ~ ')) from ' ~ files ~ " where path like '%.csv'", files
) %}

with key_bytes as (
    select * from {{ ref('read_files').render() }}({{ string_list(patterns) }})
),

key_documents as (
    select * from {{ ref('decode_documents').render() }}('key_bytes')
)

select files.file, files.role, files.split, records.line, records.header, records.fields, records.error_message
from {{ ref('parse_csv').render() }}('key_documents', 'uid') as records
inner join {{ files }} as files on records.path = files.path
