-- Grain: one row per contestant, split or `all`, and teammate's letter, plus one for position in the lettering.
{% set mean_position %}
    list_avg(list_transform(
        list_filter(PICKS, lambda pick: pick <= n_passes), lambda pick: (pick - 1) / (n_passes - 1)
    ))
{% endset %}

-- int_events lists the passes first, in the order of their letters.
with events as (
    select
        event_id,
        labels,
        player_picks,
        len(actions) as n_options,
        len(list_filter(is_shot_list, lambda is_shot: not is_shot)) as n_passes,
        list_filter(generate_series(1, n_options), lambda position: accuracy_list[position] = 1) as optimal_picks
    from {{ ref('int_events') }}
),

-- Index 0 stands for the position row.
indexed as (
    select *, unnest(generate_series(if(n_passes > 1, 0, 1), n_passes)) as letter_index from events
),

offers as (
    select
        event_id,
        letter_index,
        n_options,
        n_passes,
        if(letter_index = 0, 'position', 'letter') as aspect,
        labels[letter_index] as letter,
        if(letter_index = 0, 0.5, 1 / n_options) as chance,
        -- For position, the variance of n_passes equally spaced points from 0 to 1.
        if(letter_index = 0, (n_passes + 1) / (12 * (n_passes - 1)), chance * (1 - chance))
            as excess_chance_variance,
        {% for name in ['player', 'optimal'] %}
            if(
                letter_index = 0,
                {{ mean_position | replace('PICKS', name ~ '_picks') }},
                {{ compute_pick_share('letter_index', name ~ '_picks', 'n_options') }}
            ) as {{ name }},
        {% endfor %}
    from indexed
),

answers as (
    select
        scores.*,
        offers.* exclude (event_id),
        if(
            letter_index = 0,
            {{ mean_position | replace('PICKS', 'picks') }},
            {{ compute_pick_share('letter_index', 'picks', 'n_options') }}
        ) as observed,
        observed - chance as excess,
        -- The player or the optimal action may be a shot, which has no position.
        (player is not null)::double as has_player,
        (optimal is not null)::double as has_optimal
    from {{ ref('int_headline_scores') }} as scores
    inner join offers on scores.event_id = offers.event_id
),

tests as (
    select *, {{ compute_t_test('excess') }}
    from ({{ estimate_event_means(
        'answers',
        {'excess': '1'},
        ['observed', 'chance', 'excess_chance_variance', 'player', 'has_player', 'optimal', 'has_optimal'],
        by=['aspect', 'letter'],
        defined="status = 'answered' and observed is not null",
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
    aspect,
    letter,
    is_partial,
    n_events,
    n_games,
    observed,
    chance,
    player / nullif(has_player, 0) as player,
    optimal / nullif(has_optimal, 0) as optimal,
    case when aspect = 'letter' then observed * n_events end as observed_count,
    case when aspect = 'letter' then chance * n_events end as expected_count,
    case when aspect = 'letter' then excess_chance_variance * n_events end as count_variance,
    {{ list_estimate_columns(['excess']) }},
    p_value,
    p_holm,
    family_size,
    is_separated,
    has_few_games
from ({{ adjust_p_values('tests', 'run_id, kind, model, condition, contestant, split, aspect') }})
