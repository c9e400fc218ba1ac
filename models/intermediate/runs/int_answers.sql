-- Grain: one row per contestant, probe and event, with the options that it picked.
-- The one rule: the answer is the set of offered actions that the probe rates highest.
{{ config(materialized='incremental_by_run') }}
{% set columns = 'run_id, split, probe, event_id, shape, numbers, rating_indices' %}

with responses as (
    select {{ columns }}, false as has_non_number
    from {{ ref('int_matched_responses') }}
    where is_regular and {{ in_batch() }}
    union all
    select {{ columns }}, has_non_number
    from {{ ref('int_normalized_responses') }}
    where {{ in_batch() }}
),

with_top_rating as (
    select
        responses.*,
        run_probes.holds_ranks and shape in ('object', 'items') and {{ get_settings().rank_order == 'low' }}
            as is_reversed,
        if(is_reversed, list_min(numbers), list_max(numbers)) as top_rating
    from responses
    inner join {{ ref('int_run_probes') }} as run_probes using (run_id, split, probe)
)

select
    run_id,
    split,
    probe,
    event_id,
    if(top_rating is null, 'invalid', 'answered') as status,
    case when top_rating is not null then
        {% if get_settings().ties == 'first' %}
            [list_position(rating_indices, list_position(numbers, top_rating))]
        {% else %}
            list_filter(generate_series(1, len(rating_indices)), lambda i: numbers[rating_indices[i]] = top_rating)
        {% endif %}
    end::utinyint[] as picks,
    -- A list of actions has an order and no numbers.
    if(shape = 'pick', 'order', shape) as shape,
    -- Signed, so that higher is better.
    list_transform(rating_indices, lambda i: if(is_reversed, -1, 1) * numbers[i]) as by_option,
    is_reversed,
    has_non_number
from with_top_rating
union all by name
select run_id, split, probe, event_id, if(problem like 'missing%', 'missing', 'invalid') as status
from {{ ref('int_unanswered_events') }}
where {{ in_batch() }}
union all by name
select * from {{ ref('int_reference_answers') }} where {{ in_batch() }}
