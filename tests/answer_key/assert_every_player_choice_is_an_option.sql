-- The player's choice is not among the options here, so it is scored as a random pick.
{{ config(severity='warn') }}

select truth_file as file, uid, concat('the player chose "', human_label, '"') as detail
from {{ ref('int_key_facts') }}
where is_in_both and not is_choice_offered
