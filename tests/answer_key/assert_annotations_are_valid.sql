-- In an option-features or positions file, numbers must be finite, roles known, and each action listed once.
select
    file,
    uid,
    concat('line ', line, ' ', case
        when invalid_column is not null then 'has no finite number in ' || invalid_column
        when success_probability not between 0 and 1 then 'has a success_probability outside 0 to 1'
        when file_role = 'positions' and not coalesce(role in ('actor', 'teammate', 'opponent', 'keeper'), false)
            then 'has a role other than actor, teammate, opponent or keeper'
        when file_role = 'positions' and (x is null or y is null) then 'has no x or no y'
        when label is not null and row_number() over (partition by file, uid, label order by line) > 1
            then 'repeats the action ' || label
    end) as detail
from {{ ref('stg_sportsd__annotations') }}
qualify not ends_with(detail, ' ')
