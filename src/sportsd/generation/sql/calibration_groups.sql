-- Grain: one row per group of chosen options that has any. The groups overlap, and every mean is weighted.
with groups as (
    select *, row_number() over () as group_index
    from (
        values
        ('pass', 'offside_margin', -3, -1, 'passes 1 to 3 m onside'),
        ('pass', 'offside_margin', -1, 0, 'passes up to 1 m onside'),
        ('pass', 'offside_margin', 0, 1, 'passes up to 1 m offside'),
        ('pass', 'seen_margin', 1, 999, 'passes over 1 m offside, defence in view'),
        ('pass', 'unseen_margin', 1, 999, 'passes over 1 m offside, defence partly out of view'),
        ('pass', 'length', -1, 10, 'passes up to 10 m'),
        ('pass', 'length', 10, 20, 'passes of 10 to 20 m'),
        ('pass', 'length', 20, 30, 'passes of 20 to 30 m'),
        ('pass', 'length', 30, 999, 'passes over 30 m'),
        ('pass', 'is_into_box', 0, 1, 'passes into the box'),
        ('shot', 'length', -1, 11, 'shots within 11 m'),
        ('shot', 'length', 11, 18, 'shots from 11 to 18 m'),
        ('shot', 'length', 18, 25, 'shots from 18 to 25 m'),
        ('shot', 'length', 25, 30, 'shots from 25 to 30 m'),
        ('shot', 'length', 30, 999, 'shots from over 30 m')
    ) as definitions (option_type, measure, low, high, name)
),

members as (
    select
        groups.group_index,
        groups.name,
        outcomes.*,
        weight / sum(weight) over members as share,
        is_success::integer - success_probability as error,
        sum(weight * error) over members / sum(weight) over members as mean_error
    from outcomes
    inner join groups on groups.option_type = if(outcomes.is_shot, 'shot', 'pass')
    where
        case groups.measure
            when 'offside_margin' then offside_margin
            when 'seen_margin' then if(view_confidence > 0.5, offside_margin, null)
            when 'unseen_margin' then if(view_confidence > 0.5, null, offside_margin)
            when 'length' then length
            when 'is_into_box' then is_into_box::integer
        end between low + 1e-9 and high
    window members as (partition by groups.group_index)
),

game_sums as (
    select
        group_index,
        name,
        count(*) as option_count,
        sum(share * success_probability) as predicted,
        sum(share * is_success::integer) as observed,
        sum(share * (error - mean_error)) as residual,
        sum(share * share * success_probability * (1 - success_probability)) as binomial_variance,
        sum(share * ev) as mean_ev,
        sum(share * realized_value) as mean_realized_value
    from members
    group by group_index, name, game_id
)

select
    name as "group",
    sum(option_count)::integer as option_count,
    sum(predicted) as predicted,
    sum(observed) as observed,
    -- Clustered by game. The binomial variance is a floor, as a few options can all have one outcome.
    sqrt(greatest(sum(residual * residual) * count(*) / nullif(count(*) - 1, 0), sum(binomial_variance)))
        as standard_error,
    sum(mean_ev) as mean_ev,
    sum(mean_realized_value) as mean_realized_value
from game_sums
group by group_index, name
order by group_index;
