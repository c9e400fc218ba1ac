-- The two files of a split share no event, so there is nothing to score.
select min(options_file) as file, null as uid, 'shares no uid with ' || min(truth_file) as detail
from {{ ref('int_key_facts') }}
group by split
having not bool_or(is_in_both)
