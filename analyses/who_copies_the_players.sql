-- When the player was wrong, which models make the same mistake?
select
    contestant,
    copy_rate,
    copy_rate_low,
    copy_rate_high,
    chance_copy_rate,
    shared_mistake_rate,
    chance_shared_mistake_rate
from {{ ref('imitation') }}
where kind = 'model' and split = 'all'
order by copy_rate desc, contestant asc
