-- Grain: one row per experiment, checkpoint_step, condition and split or `all`, on each run's headline probe.
with headline_estimates as not materialized (
    select * from {{ ref('int_estimates') }} where is_headline and stratum = 'all'
)

select * from ({{ estimate_experiment_means('headline_estimates') }})
