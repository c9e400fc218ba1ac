-- Check that these runs hold a model's answers, and not the truth.
{{ config(severity='warn') }}

select null as file, null as uid, runs.contestant || ' ' || min({{ describe_perfect_score() }}) as detail
from {{ ref('int_estimates') }} as estimates
inner join {{ ref('int_runs') }} as runs on estimates.run_id = runs.run_id
where runs.kind = 'model' and estimates.stratum = 'all'
group by runs.contestant
having detail is not null
