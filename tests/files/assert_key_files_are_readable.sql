-- A CSV of the answer key must be readable, have rows, and name each required column exactly once.
with files as (
    select
        file,
        any_value(role) as role,
        any_value(header) as header,
        arg_min(error_message, line) as error_message,
        max(line) > 0 as has_rows
    from {{ ref('stg_sportsd__key_records') }}
    where role <> 'manifest'
    group by file
),

compared as (
    select
        *,
        list_filter(
            case role
                when 'options' then ['uid', 'game', 'stratum', 'action', 'type', 'ev', 'is_a_star']
                when 'ground_truth'
                    then ['uid', 'game', 'stratum', 'human_took', 'human_letter', 'v_optimal', 'v_human', 'delta']
                when 'option_features' then ['uid', 'action']
                when 'positions' then ['uid', 'role', 'x', 'y']
            end,
            lambda name: not list_contains(header, name)
        ) as missing,
        list_distinct(list_filter(header, lambda name, i: name is not null and list_position(header, name) < i))
            as repeated
    from files
)

select
    file,
    null as uid,
    case
        when error_message is not null then error_message
        when len(missing) > 0 then 'has no column ' || array_to_string(missing, ', ') || '. It has ' || header::varchar
        when len(repeated) > 0 then 'has more than one column ' || array_to_string(repeated, ', ')
        when not has_rows and role in ('options', 'ground_truth') then 'has no rows. Download it again.'
    end as detail
from compared
where detail is not null
