-- Where Delta is above 0, the is_a_star option must have the top ev.
{% do allow_severity_override() %}

select options_file as file, uid, concat('is_a_star has the ev ', a_star_ev, ', and the top is ', top_ev) as detail
from {{ ref('int_key_facts') }}
where realized_delta > 0 and a_star_ev < top_ev
