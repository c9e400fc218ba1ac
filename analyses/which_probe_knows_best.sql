-- Which probe gives each model its lowest regret, and which orders the options best?
select
    metrics.contestant,
    metrics.probe,
    metrics.regret,
    metrics.regret_se,
    quality.spearman,
    quality.spearman_se
from {{ ref('metrics') }} as metrics
inner join {{ ref('probe_quality') }} as quality
    on metrics.contestant = quality.contestant and metrics.probe = quality.probe and metrics.split = quality.split
where metrics.split = 'all' and metrics.stratum = 'all'
order by metrics.contestant, metrics.regret, metrics.probe
