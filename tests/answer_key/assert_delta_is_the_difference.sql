-- Delta must be V_optimal minus V_human, within rounding.
{% do allow_severity_override() %}

select
    truth_file as file,
    uid,
    concat('Delta is ', realized_delta, ', V_optimal ', realized_v_optimal, ' and V_human ', realized_v_human) as detail
from {{ ref('int_key_facts') }}
where
    truth_file is not null
    and not coalesce(abs(realized_v_optimal - realized_v_human - realized_delta) <= rounding, false)
