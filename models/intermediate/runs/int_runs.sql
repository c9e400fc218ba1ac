-- Grain: one row per contestant: a model under one condition, the players, or a baseline.
with runs as (
    select run_id, 'model' as kind, model, condition, sum(n_bytes)::bigint as n_bytes
    from {{ ref('stg_sportsd__response_files') }}
    where role = 'response'
    group by all
    union all
    select run_id::ubigint, kind, model, 'full' as condition, 0 as n_bytes
    from (values
        (1, 'human', 'players'),
        (2, 'baseline', 'random'),
        (3, 'baseline', 'always_shoot'),
        (4, 'baseline', 'best_pass'),
        (5, 'baseline', 'oracle')
    ) as built_in (run_id, kind, model)
)

select
    *,
    -- A response file may share its name with the players or a baseline.
    if(kind = 'model' and count(*) over (partition by model, condition) > 1, 'model:', '')
    || model || if(condition = 'full', '', '__' || condition) as contestant
from runs
