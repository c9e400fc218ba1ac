-- A CSV of the answer key must be readable, have rows, and name each required column exactly once.
with with_missing_columns as (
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
        ) as missing
    from {{ ref('stg_sportsd__key_files') }}
    where role in ('options', 'ground_truth', 'option_features', 'positions', 'subset')
)

select
    file,
    null as uid,
    case
        when error_message is not null then error_message
        when len(missing) > 0 then 'has no column ' || array_to_string(missing, ', ') || '. It has ' || header::varchar
        when len(lines) = 0 and role in ('options', 'ground_truth') then 'has no rows. Download it again.'
    end as detail
from with_missing_columns
where detail is not null
