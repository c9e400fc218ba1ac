-- Grain: that of stg_sportsd__responses, for the documents in `relation`.
{{ config(meta={'parameters': 'relation'}) }}

with stg_sportsd__documents as (
    select * from query_table(relation)
    union all by name
    select
        {% for name in list_rated_probes() + ['uid'] %}null::varchar as {{ name }}_list, {% endfor %}
        null as run_name,
        null::varchar as error_message
    where false
)

select * from ({{ inline_model('stg_sportsd__responses', ['stg_sportsd__documents']) }})
