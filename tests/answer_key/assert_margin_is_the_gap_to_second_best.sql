-- margin was expected to be the top ev minus the next one.
{{ config(severity='warn') }}

select
    truth_file as file,
    uid,
    concat('margin is ', stated_margin, ', and the gap is ', round(top_ev - second_ev, 9)) as detail
from {{ ref('int_key_facts') }}
where is_in_both and second_ev is not null and not coalesce(abs(top_ev - second_ev - stated_margin) <= rounding, false)
