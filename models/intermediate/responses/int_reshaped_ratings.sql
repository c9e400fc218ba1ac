-- Grain: one row per rating of an irregular response, with its label and its number as text, from any shape.
-- A response with no rating has one row, with no rating_index.
{{ config(materialized='view') }}

with responses as (
    select
        *,
        uid || ': ' || left(coalesce(
            probe_json, to_json(list_zip(labels, numbers)::struct(action varchar, rating double)[])::varchar
        ), 160) as example,
        shape = 'items' and contains(probe_json, '"rank":') as is_named_rank,
        case
            when shape = 'object' and probe_json is not null then json_extract_string(probe_json, '$.*')
            else numbers::varchar[]
        end as texts
    from {{ ref('int_matched_responses') }}
    where not is_regular
),

ratings as (
    select
        *,
        unnest(if(len(labels) > 0, generate_series(1, len(labels)), [null])) as rating_index,
        unnest(labels) as stated_label,
        unnest(texts) as stated_text
    from responses
),

-- An item is a pair, or an object with an action.
with_items as (
    select
        *,
        case when shape = 'items' then try_cast(stated_label as json) end as item,
        list_concat(
            json_extract_string(item, '$[*]')[2:],
            list_where(json_extract_string(item, '$.*'), list_transform(json_keys(item), lambda name: name <> 'action'))
        ) as item_texts,
        list_filter(item_texts, lambda text: regexp_matches(text, '^\W*\d[\d\W]*([eE]\W?\d+|st|nd|rd|th)?\W*$'))
            as item_numbers
    from ratings
)

select
    run_id,
    split,
    probe,
    event_id,
    shape,
    is_named_rank,
    example,
    rating_index,
    coalesce(item ->> '$[0]', item ->> '$.action', stated_label) as label,
    -- With two numbers in an item it is unclear which is the rating.
    coalesce(stated_text, case len(item_numbers) when 1 then item_numbers[1] when 0 then item_texts[1] end) as text
from with_items
