-- Parts of the response files were missing or left out. The response_problems view lists them all.
{{ config(severity='warn') }}

select file, uid, detail
from {{ ref('response_problems') }}
where not ( /* The sample's toy runs omit a few entries on purpose. */
    problem = 'missing_entry'
    and file glob 'responses/*/responses_toy_*'
    and (select is_sample from {{ ref('release') }})
)
