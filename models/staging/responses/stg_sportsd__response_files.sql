-- Grain: one row per file that belongs to a run, and per runs.csv. A run's id changes with its responses or replies.
with files as (
    select
        * exclude (content, header, lines, cells),
        max(try_cast(content as json) ->> 'condition') over (partition by name) as recorded_condition
    from {{ ref('stg_sportsd__response_paths') }}
    where content_hash is not null
    -- The same run can be reached twice, through the release and through sportsd_responses.
    qualify row_number() over (
        partition by role, if(role = 'run_attributes', null, split), name, content_hash order by file
    ) = 1
),

with_conditions as ({{ split_run_name('files') }}),

runs as (
    select
        name,
        -- The file's suffix decides how its content is parsed.
        md5_number_lower(to_json(
            [model, condition] || list(split || content_hash || lower(right(path, 3)) order by split, role)
        )) as run_id
    from with_conditions
    where role in ('response', 'replies')
    group by name, model, condition
    having bool_or(role = 'response')
)

select * exclude (exclusions, error_message, recorded_condition)
from with_conditions
left join runs using (name)
