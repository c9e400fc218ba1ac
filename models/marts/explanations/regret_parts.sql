-- Grain: one row per contestant and split or `all`, on its headline probe.
{% set parts = ['wrong_shot', 'wrong_pass', 'wrong_teammate'] %}

-- A pass gives up what the best pass gives up against the shot, and then what it gives up against the best pass.
with events as (
    select
        event_id,
        is_shot_list::double[] as shot_rate_list,
        list_min(list_filter(regret_list, lambda regret, i: not is_shot_list[i])) as best_pass_regret,
        list_transform(regret_list, lambda regret, i: if(is_shot_list[i], regret, 0)) as wrong_shot_list,
        list_transform(is_shot_list, lambda is_shot: if(is_shot, 0, best_pass_regret)) as wrong_pass_list,
        list_transform(regret_list, lambda regret, i: if(is_shot_list[i], 0, regret - best_pass_regret))
            as wrong_teammate_list,
        {{ average_option_scores('shot_rate', 'player_picks') }} as player_shot_rate,
        list_dot_product(shot_rate_list, accuracy_list) / list_sum(accuracy_list) as optimal_shot_rate,
        list_avg(shot_rate_list) as chance_shot_rate
    from {{ ref('int_events') }}
),

answers as (
    select
        scores.*,
        {% for name in parts + ['shot_rate'] %}
            {{ average_option_scores(name, 'scores.picks') }} as {{ name }},
        {% endfor %}
        events.player_shot_rate,
        events.optimal_shot_rate,
        events.chance_shot_rate
    from {{ ref('int_headline_scores') }} as scores
    inner join events on scores.event_id = events.event_id
)

select
    kind,
    model,
    condition,
    contestant,
    probe,
    split,
    is_partial,
    n_events,
    n_games,
    regret,
    {{ list_estimate_columns(parts + ['shot_rate']) }},
    player_shot_rate,
    optimal_shot_rate,
    chance_shot_rate,
    has_few_games
from ({{ estimate_event_means(
    'answers',
    {'wrong_shot': 'regret', 'wrong_pass': 'regret', 'wrong_teammate': 'regret', 'shot_rate': '1'},
    ['regret', 'player_shot_rate', 'optimal_shot_rate', 'chance_shot_rate'],
) }})
where is_headline
