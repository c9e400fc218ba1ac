-- Grain: one row per event in either file of the answer key, with what the invariants compare.
with options as (
    select *, if(action_type = 'shot', 'SHOOT', label) as meaning from {{ ref('stg_sportsd__options') }}
),

offered as (
    select
        split,
        uid,
        min(file) as options_file,
        list(distinct game) as games,
        list(distinct stratum) as strata,
        list_sort(list_distinct(list(label) || list(meaning))) as labels,
        list(meaning) filter (where is_a_star) as a_star_labels,
        min(ev) filter (where is_a_star) as a_star_ev,
        max(ev) as top_ev,
        max(ev, 2)[2] as second_ev,
        count(*) filter (where action_type = 'pass') as n_passes
    from options
    group by split, uid
),

-- Each of three figures may be off by half a unit in the last decimal place that its column uses.
precisions as (
    select
        split,
        1e-6
        {% for column in ['realized_v_optimal', 'realized_v_human', 'realized_delta'] %}
            + 0.5 * pow(10, -max(coalesce(list_filter(
                [3, 4, 5, 6], lambda decimals: abs({{ column }} - round({{ column }}, decimals)) < 1e-12
            )[1], 7)))
        {% endfor %} as rounding
    from {{ ref('stg_sportsd__ground_truth') }}
    group by split
)

select
    split,
    uid,
    offered.* exclude (split, uid),
    ground_truth.* exclude (split, uid, file),
    ground_truth.file as truth_file,
    offered.options_file is not null and ground_truth.file is not null as is_in_both,
    coalesce(list_has_any(offered.labels, [human_label, {{ apply_aliases('human_label') }}]), false)
        as is_choice_offered,
    precisions.rounding
from offered
full join {{ ref('stg_sportsd__ground_truth') }} as ground_truth using (split, uid)
left join precisions using (split)
