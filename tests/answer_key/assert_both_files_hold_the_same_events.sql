-- The options and the ground truth of a split must hold the same events.
{% do allow_severity_override() %}

select coalesce(options_file, truth_file) as file, uid, 'is in this file only' as detail
from {{ ref('int_key_facts') }}
where not is_in_both
