-- Delta was expected to be 0 or more.
{{ config(severity='warn') }}

select file, uid, 'Delta is ' || realized_delta as detail
from {{ ref('stg_sportsd__ground_truth') }}
where realized_delta < 0
