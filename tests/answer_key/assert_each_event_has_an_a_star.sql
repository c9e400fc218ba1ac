-- Each event must mark an option with is_a_star.
{% do allow_severity_override() %}

select options_file as file, uid, 'has no option whose is_a_star is true' as detail
from {{ ref('int_key_facts') }}
where options_file is not null and a_star_labels is null
