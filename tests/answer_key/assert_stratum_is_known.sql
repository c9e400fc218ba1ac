-- A stratum is low_vaep, medium_vaep or high_vaep.
{% do allow_severity_override() %}

with stated as (
    select file, uid, stratum from {{ ref('stg_sportsd__options') }}
    union
    select file, uid, stratum from {{ ref('stg_sportsd__ground_truth') }}
)

select file, uid, 'has the stratum "' || coalesce(stratum, '') || '"' as detail
from stated
anti join {{ ref('strata') }} as strata using (stratum)
