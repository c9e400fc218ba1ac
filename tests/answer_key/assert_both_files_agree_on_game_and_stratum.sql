-- An event must have one game and one stratum across both files.
{% do allow_severity_override() %}

select
    options_file as file,
    uid,
    concat('has ', games::varchar, ' ', strata::varchar, ', and the ground truth has ', game, ' ', stratum) as detail
from {{ ref('int_key_facts') }}
where is_in_both and (games is distinct from [game] or strata is distinct from [stratum])
