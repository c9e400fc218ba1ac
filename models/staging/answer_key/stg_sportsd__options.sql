-- Grain: one row per record of the options files, which is a candidate action of an event.
select
    file,
    line,
    split,
    fields['uid'] as uid,
    fields['game'] as game,
    lower(fields['stratum']) as stratum,
    {{ parse_action_type("fields['type']") }} as action_type,
    coalesce(fields['action'], case when action_type = 'shot' then 'SHOOT' end) as action,
    {{ normalize_label('action') }} as label,
    fields['ev'] as ev_text,
    {{ parse_number("fields['ev']") }} as ev,
    {{ parse_boolean("fields['is_a_star']") }} as is_a_star
from {{ ref('stg_sportsd__key_records') }}
where role = 'options'
