-- Which are the costliest events where the player was right and every model was wrong?
select
    split,
    uid,
    human_action,
    n_models,
    model_regret,
    chance_regret
from {{ ref('event_difficulty') }}
where is_failed_by_all and player_regret = 0
order by model_regret desc, split asc, uid asc
limit 20
