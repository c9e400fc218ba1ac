-- Grain: one row per event, over the models that answered it under the full condition, on their headline probes.
with answers as (
    select
        scores.event_id,
        count(*) as n_models,
        -- The repeats and checkpoints of one experiment are not several models.
        min(runs.experiment) <> max(runs.experiment) as has_several_models,
        favg(scores.regret) as model_regret,
        min(scores.regret) as best_model_regret,
        favg(scores.accuracy) as model_accuracy,
        count(*) filter (where scores.regret < scores.player_regret - {{ get_regret_tolerance() }}) as n_beat_player,
        count(*) filter (where scores.regret > scores.player_regret + {{ get_regret_tolerance() }}) as n_lost_to_player
    from {{ ref('int_headline_scores') }} as scores
    inner join {{ ref('runs') }} as runs on scores.contestant = runs.contestant
    where scores.kind = 'model' and scores.condition = 'full'
        and scores.is_split_headline and scores.status = 'answered'
    group by all
)

select
    events.split,
    events.uid,
    events.game,
    events.stratum,
    len(events.actions) as n_options,
    list_filter(events.actions, lambda action, position: events.accuracy_list[position] = 1) as optimal_actions,
    events.actions[events.player_position] as human_action,
    events.player_regret,
    list_avg(events.regret_list) as chance_regret,
    coalesce(answers.n_models, 0) as n_models,
    answers.model_regret,
    answers.best_model_regret,
    answers.model_accuracy,
    coalesce(answers.n_beat_player, 0) as n_beat_player,
    coalesce(answers.n_lost_to_player, 0) as n_lost_to_player,
    case when answers.has_several_models then answers.model_accuracy = 0 end as is_failed_by_all,
    case when answers.has_several_models then answers.n_beat_player = answers.n_models end as is_won_by_all
from {{ ref('int_events') }} as events
left join answers on events.event_id = answers.event_id
