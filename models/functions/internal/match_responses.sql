-- Grain: that of int_matched_responses, for the staged rows in `relation`.
-- depends_on: {{ ref('int_events') }}
{{ config(meta={'parameters': 'relation'}) }}

with stg_sportsd__responses as (
    select * from query_table(relation)
)

-- The caller stores these rows, and nothing reads the text of a regular one again.
select * replace (if(is_regular, null, uid) as uid, if(is_regular, null, labels) as labels)
from ({{ inline_model('int_matched_responses', ['stg_sportsd__responses']) }})
