-- Grain: one row per model or baseline and split or `all`, on its headline probe.
with events as (
    select
        event_id,
        player_position,
        len(actions) as n_options,
        n_options - list_sum(accuracy_list) as n_wrong_options
    from {{ ref('int_events') }}
),

answers as (
    select
        scores.*,
        events.player_position,
        {{ compute_pick_share('events.player_position', 'scores.picks', 'events.n_options') }} as copy_rate,
        1 / events.n_options as chance_copy_rate,
        chance_copy_rate * (1 - chance_copy_rate) as excess_chance_variance,
        copy_rate - chance_copy_rate as excess,
        1 - scores.accuracy as mistakes,
        mistakes / nullif(events.n_wrong_options, 0) as mistakes_shared_by_chance
    from {{ ref('int_headline_scores') }} as scores
    inner join events on scores.event_id = events.event_id
    where scores.kind <> 'human'
),

tests as (
    select *, {{ compute_t_test('excess') }}
    from ({{ estimate_event_means(
        'answers',
        {'copy_rate': '1', 'excess': '1'},
        ['chance_copy_rate', 'excess_chance_variance', 'mistakes', 'mistakes_shared_by_chance'],
        defined="status = 'answered' and player_position is not null and player_regret > 0",
    ) }})
    where is_headline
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
    {{ list_estimate_columns(['copy_rate']) }},
    chance_copy_rate,
    {{ list_estimate_columns(['excess']) }},
    p_value,
    copy_rate / nullif(mistakes, 0) as shared_mistake_rate,
    mistakes_shared_by_chance / nullif(mistakes, 0) as chance_shared_mistake_rate,
    has_few_games
from tests
