-- Each split needs <split>_options.csv and <split>_ground_truth.csv in answer_key/, and no split may be named all.
with key_files as (
    select * from {{ ref('stg_sportsd__key_files') }} where role in ('options', 'ground_truth')
)

select
    min(file) as file,
    null as uid,
    case
        when split is null or split = 'all' then 'needs another name for its split'
        else 'has no ' || split || if(min(role) = 'options', '_ground_truth', '_options') || '.csv beside it'
    end as detail
from key_files
group by split
having count(*) < 2 or split is null or split = 'all'
union all
select
    null as file,
    null as uid,
    concat(
        'No SportsD release at ', {{ sql_string(get_release_directory()) }},
        '/: the directory does not exist, or has no answer_key/<split>_options.csv.'
    ) as detail
where not exists (select 1 from key_files)
