-- Parts of the response files were missing or left out. The response_problems view lists them all.
{{ config(severity='warn') }}

select file, uid, detail
from {{ ref('response_problems') }}
