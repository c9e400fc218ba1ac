-- Where Delta is above 0, V_optimal was expected to be the top ev. Scores use ev alone.
{{ config(severity='warn') }}

select truth_file as file, uid, concat('V_optimal is ', realized_v_optimal, ', and the top ev is ', top_ev) as detail
from {{ ref('int_key_facts') }}
where realized_delta > 0 and abs(realized_v_optimal - top_ev) > rounding
