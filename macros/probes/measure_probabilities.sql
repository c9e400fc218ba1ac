{#
    Each reading of q1_prob has its own columns. Those of the other reading are NULL.

    Input:  the output of pivot_ratings and classify_probabilities, regret_list, targets (the share of each option
            among the best ones)
    Output: the input; for a distribution expected_regret and brier; for chances of success product (the list of
            q1_prob times q2_value) and product_error
#}
{% macro measure_probabilities(entries) %}
    with totals as (
        select *, case when is_distribution and not q1_prob_is_order then list_sum(q1_prob) end as total
        from {{ entries }}
    ),

    readings as (
        select
            *,
            -- A rating that is not a finite number leaves the distribution unknown.
            list_transform(
                case when total > 0 and isfinite(total) and list_min(q1_prob) >= 0 and not q1_prob_has_non_number
                    then q1_prob
                end,
                lambda rating: coalesce(rating, 0) / total
            ) as weights,
            -- Rounded so that .2 * .3 ties with .1 * .6.
            list_transform(list_transform(
                case when not (is_distribution or {{ list_rated_probes() | join('_is_order or ') }}_is_order)
                    then q1_prob
                end,
                lambda probability, i: round(probability / unit * q2_value[i], 12)
            ), lambda product: if(isfinite(product), product, null)) as product
        from totals
    )

    select
        *,
        list_dot_product(weights, regret_list) as expected_regret,
        pow(list_distance(weights, targets), 2) as brier,
        list_avg(list_transform(product, lambda value, i: abs(value - q3_ev[i]))) as product_error
    from readings
{% endmacro %}
