-- The player's choice must be an option in 99% of a split's events. If it is only spelled differently, set
-- sportsd_aliases (--alias).
{% do allow_severity_override() %}

select
    truth_file as file,
    uid,
    concat('the player chose "', human_label, '", and the options are ', labels::varchar) as detail
from {{ ref('int_key_facts') }}
where is_in_both
qualify
    not is_choice_offered
    and count_if(not is_choice_offered) over (partition by split) * 100 > count(*) over (partition by split)
