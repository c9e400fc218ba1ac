-- Grain: one row per check and subject. A check with no subject has one row, with a NULL subject and value.
{# A share of fewer events says too little about a split or a run. #}
{% set min_events = 30 %}
{% set run = "contestant || ' (' || split || ')'" %}

with splits as (
    select
        split,
        count(*) as n_events,
        max(n_options) as max_options,
        avg(n_options) as mean_options,
        avg(v_optimal - v_chance) as chance_regret,
        avg((minute not between 0 and 140)::integer) as minutes_out_of_range,
        list_max(map_values(histogram(game))) / count(*) as largest_game,
        list_max(map_values(histogram(stratum))) / count(*) as largest_stratum
    from {{ ref('events') }}
    group by split
),

-- The mix of events in a subset is the user's choice, and says nothing about the key.
whole_splits as (
    select * from splits
    where n_events >= {{ min_events }} and (select release.subset is null from {{ ref('release') }} as release)
),

split_pairs as (
    select
        a.split || ' and ' || b.split as subject,
        a.chance_regret / nullif(b.chance_regret, 0) as stakes_drift,
        abs(a.mean_options - b.mean_options) as options_drift
    from whole_splits as a
    inner join whole_splits as b on a.split < b.split
),

headline_metrics as (
    select * from {{ ref('metrics') }} where is_headline and split <> 'all' and stratum = 'all'
),

answers as not materialized (
    select scores.contestant, scores.split, scores.event_id, scores.picks, len(events.actions) as n_options
    from {{ ref('int_headline_scores') }} as scores
    inner join {{ ref('int_events') }} as events on scores.event_id = events.event_id
    where scores.kind = 'model' and scores.is_split_headline and scores.status = 'answered'
),

-- A late letter is offered only where it is the last, so always picking it can be a real preference.
common_letters as (
    select contestant, split, n_events, observed
    from {{ ref('letter_bias') }}
    where kind = 'model' and split <> 'all' and aspect = 'letter'
    qualify n_events * 2 >= max(n_events) over (partition by contestant, split)
),

coverages as ({{ measure_selection_coverage('headline_metrics', 'splits') }}),

probabilities as (
    select
        contestant,
        split,
        count(*) as n_ratings,
        max(rating) > 1 as is_percent,
        count_if(rating not between 0 and 1) as n_outside_fraction,
        count_if(rating not between 0 and 100) as n_outside_percent
    from {{ ref('ratings') }}
    where probe = 'q1_prob' and rating is not null
    group by contestant, split, uid
),

measurements (check_name, subject, value) as (
    select 'largest_ev', split, max(abs(ev)) from {{ ref('options') }} group by split
    union all
    select 'most_options', split, max_options from splits
    union all
    select 'flat_events', split, n_no_choice_events / n_events
    from headline_metrics semi join whole_splits using (split) where kind = 'human'
    union all
    select 'minutes_out_of_range', split, minutes_out_of_range from splits
    union all
    select 'largest_game', split, largest_game from whole_splits
    union all
    select 'largest_stratum', split, largest_stratum from whole_splits
    union all
    select 'player_accuracy', split, accuracy
    from headline_metrics semi join whole_splits using (split) where kind = 'human'
    union all
    select 'stakes_drift', subject, stakes_drift from split_pairs
    union all
    select 'options_drift', subject, options_drift from split_pairs
    union all
    select 'coverage', {{ run }}, coverage from coverages
    union all
    select 'same_letter', {{ run }}, max(observed)
    from common_letters where n_events >= {{ min_events }}
    group by contestant, split
    union all
    select 'undecided', {{ run }}, avg((len(picks) = n_options)::integer)
    from answers where n_options > 1
    group by contestant, split having count(*) >= {{ min_events }}
    union all
    select
        'probabilities_out_of_range',
        {{ run }},
        if(avg(is_percent::integer) > 0.5, sum(n_outside_percent), sum(n_outside_fraction)) / sum(n_ratings)
    from probabilities
    group by contestant, split
    union all
    select 'too_accurate', {{ run }}, accuracy_answered
    from headline_metrics where kind = 'model' and n_events >= {{ min_events }}
    union all
    select 'reversed', {{ run }}, coalesce(skill_high, skill)
    from headline_metrics where kind = 'model' and n_events >= {{ min_events }}
    union all
    select
        'copies',
        {{ run }},
        count(*) over (partition by split, sum(hash(event_id, if(len(picks) > 1, list_sort(picks), picks)))) - 1
    from answers
    group by contestant, split having count(*) >= {{ min_events }}
    union all
    select
        'skill_drift',
        contestant || ' (' || split_a || ' and ' || split_b || ')',
        greatest(0, coalesce(skill_diff_low, skill_diff), -coalesce(skill_diff_high, skill_diff))
    from {{ ref('split_gaps') }}
    where kind = 'model' and is_headline and skill_diff_se is not null
        and least(n_events_a, n_events_b) >= {{ min_events }}
)

select
    checks.check_name,
    measurements.subject,
    measurements.value,
    checks.minimum,
    checks.maximum,
    checks.meaning,
    checks.likely_cause
from {{ ref('plausibility_checks') }} as checks
left join measurements on checks.check_name = measurements.check_name and measurements.value is not null
order by checks.check_order, measurements.subject
