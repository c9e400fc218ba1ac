-- One row. The expected calibration error is the weighted mean of |observed - predicted| over ten equal-width bins.
with bins as (
    select
        is_shot,
        count(*) as n_outcomes,
        sum(weight) as total_weight,
        abs(sum(weight * (is_success::integer - success_probability))) as total_error
    from outcomes
    group by is_shot, least(floor(success_probability * 10), 9)
)

select
    sum(n_outcomes) filter (not is_shot) as pass_count,
    sum(n_outcomes) filter (is_shot) as shot_count,
    sum(total_error) filter (not is_shot) / sum(total_weight) filter (not is_shot) as pass_calibration_error,
    sum(total_error) filter (is_shot) / sum(total_weight) filter (is_shot) as xg_calibration_error
from bins;
