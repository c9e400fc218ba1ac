-- Grain: one row per rating of an irregular response, with its text read as a number.
{{ config(materialized='view') }}

select
    *,
    -- "1,000" is ambiguous between two numbers, so it is neither. R writes a number as [0.5].
    case
        when try_cast(text as double) is not null then text::double
        when not regexp_matches(text, '^\W*[1-9]\d{0,2},\d{3}\s*$') then {{ parse_number("trim(text, '[]')") }}
    end as number,
    coalesce(number is null and text not in ('true', 'false'), false) as is_text
from {{ ref('int_reshaped_ratings') }}
