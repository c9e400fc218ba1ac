-- Grain: one row per split or `all` and pair of its best-ranked contestants, the better one as a.
with best as (
    select run_id, probe, split, row_number() over (partition by split order by rank, contestant) as row_index
    from {{ ref('int_ranks') }}
    where is_headline
    qualify row_index <= {{ get_settings().max_compared }}
),

-- Inlined, so that the planner sees that no pair is partial and does not join the scores to themselves.
pairs as not materialized (
    select a.split, a.run_id as run_a, a.probe as probe_a, b.run_id as run_b, b.probe as probe_b, false as has_partial
    from best as a
    inner join best as b on a.split = b.split and a.row_index < b.row_index
),

tests as ({{ estimate_differences('pairs') }})

select * from ({{ adjust_p_values('tests', 'split') }})
