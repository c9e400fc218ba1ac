-- Grain: one row per contestant, probe, split or `all`, and stratum or `all`.
{{ config(materialized='incremental_by_run') }}

with strata as materialized ({{ sum_games('(from ' ~ ref('int_scores') ~ ' where ' ~ in_batch() ~ ')') }}),

-- ROLLUP would aggregate the strata a second time.
games as (
    select * from strata
    union all by name
    select
        run_id,
        probe,
        split,
        game_id,
        'all' as stratum,
        max(regret_scale) as regret_scale,
        sum(columns('^n_'))::bigint,
        fsum(columns('_sum$'))
    from strata
    group by run_id, probe, split, game_id
),

sparse_probes as (
    select run_id, probe, coalesce(checks.split, 'all') as split, bool_or(is_sparse_probe) as is_sparse_probe
    from {{ ref('int_run_probes') }} as checks
    where {{ in_batch() }}
    group by run_id, probe, rollup (checks.split)
)

select
    estimates.*,
    sparse_probes.is_sparse_probe,
    {{ is_headline('run_id, split', is_sparse='sparse_probes.is_sparse_probe') }} as is_headline
from ({{ estimate_means('games') }}) as estimates
inner join sparse_probes using (run_id, probe, split)
