-- Which letters does a model pick more often than chance, and do the players and the optimal action favour them too?
select
    contestant,
    letter,
    observed,
    chance,
    player,
    optimal,
    p_holm
from {{ ref('letter_bias') }}
where kind = 'model' and split = 'all' and aspect = 'letter' and is_separated and excess > 0
order by excess desc, contestant asc, letter asc
