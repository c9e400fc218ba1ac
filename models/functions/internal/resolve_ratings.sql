-- Grain: that of int_resolved_ratings, for the rows of match_responses() in `relation`.
-- depends_on: {{ ref('int_events') }} {{ ref('int_key_events') }}
{{ config(meta={'parameters': 'relation'}) }}
{% set models = ['int_reshaped_ratings', 'int_parsed_ratings', 'int_resolved_ratings'] %}

with int_matched_responses as (
    select * from query_table(relation)
),

{{ inline_models(models, ['int_matched_responses']) }}

select * from int_resolved_ratings
