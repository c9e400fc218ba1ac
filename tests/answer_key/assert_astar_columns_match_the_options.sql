-- astar_type and astar_letter were expected to name the is_a_star option.
{{ config(severity='warn') }}

select
    truth_file as file,
    uid,
    concat('names "', astar_label, '", and the options mark ', a_star_labels::varchar) as detail
from {{ ref('int_key_facts') }}
where is_in_both and a_star_labels is not null and not coalesce(list_contains(a_star_labels, astar_label), false)
