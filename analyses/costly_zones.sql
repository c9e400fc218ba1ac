-- In which three zones of the pitch does each contestant give up the most per decision?
select
    contestant,
    bucket,
    n_events,
    regret,
    regret_se,
    chance_regret
from {{ ref('regret_by_context') }}
where kind <> 'baseline' and split = 'all' and dimension = 'zone' and n_events >= 10
qualify row_number() over (partition by contestant order by regret desc, bucket_order asc) <= 3
order by contestant asc, regret desc
