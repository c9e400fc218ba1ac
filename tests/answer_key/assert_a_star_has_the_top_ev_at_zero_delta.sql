-- Where Delta is 0, the is_a_star option was expected to have the top ev. Scores use ev alone.
{{ config(severity='warn') }}

select options_file as file, uid, concat('is_a_star has the ev ', a_star_ev, ', and the top is ', top_ev) as detail
from {{ ref('int_key_facts') }}
where realized_delta = 0 and a_star_ev < top_ev
