-- Grain: that of stg_sportsd__responses, for the documents in `relation`, on the probe that will be scored.
{{ config(meta={'parameters': 'relation, only_probe'}) }}
{% set probe = sql_string(get_settings().probe) %}

-- Parsing one probe takes half the time of parsing them all.
with first_choice as materialized (
    with stg_sportsd__documents as (select *, null::varchar as run_name from query_table(relation))

    select * from ({{ inline_model(
        'stg_sportsd__responses',
        ['stg_sportsd__documents'],
        {'list_rated_probes()': "[replace(coalesce(only_probe, " ~ probe ~ "), 'choice', 'no rated probe')]"},
    ) }})
),

-- Another probe can be the headline only where the first choice is in under half of the entries.
fallbacks as (
    select run_id, split
    from first_choice
    where only_probe is null
    group by run_id, split
    having count(if(probe = {{ probe }}, 1, null)) * 2 <= count(*)
),

stg_sportsd__documents as (
    select *, null::varchar as run_name
    from query_table(relation) as documents
    semi join fallbacks on documents.run_id = fallbacks.run_id and documents.split is not distinct from fallbacks.split
)

select *
from first_choice
anti join fallbacks
    on first_choice.run_id = fallbacks.run_id and first_choice.split is not distinct from fallbacks.split
union all
select * from ({{ inline_model('stg_sportsd__responses', ['stg_sportsd__documents']) }})
