-- Grain: one row per row of `relation` and split or `all` that its two contestants share.
-- `relation` has contestant_a, contestant_b and requested_probe. The values are those of compare(), which
-- also handles repeats and is therefore too slow for the thousands of pairs in a report.
{{ config(meta={'parameters': 'relation'}) }}

with run_probes as (
    select runs.kind, runs.contestant, estimates.* exclude (stratum)
    from {{ ref('int_estimates') }} as estimates
    inner join {{ ref('int_runs') }} as runs on estimates.run_id = runs.run_id
    where estimates.stratum = 'all'
),

requests as (
    select
        requested.*,
        a.split,
        {% for side in ['a', 'b'] %}
            {{ side }}.run_id as run_{{ side }},
            {{ side }}.probe as probe_{{ side }},
        {% endfor %}
        case 'random' when a.contestant then a.accuracy when b.contestant then b.accuracy end as chance_accuracy,
        a.is_partial or b.is_partial as has_partial
    from query_table(relation) as requested
    {% for side in ['a', 'b'] %}
        inner join run_probes as {{ side }}
            on requested.contestant_{{ side }} = {{ side }}.contestant and if(
                requested.requested_probe is null or {{ side }}.kind <> 'model',
                {{ side }}.is_headline,
                requested.requested_probe = {{ side }}.probe
            )
    {% endfor %}
    where a.split = b.split
),

pairs as (
    select distinct split, run_a, probe_a, run_b, probe_b, has_partial from requests
)

select
    requests.* exclude (chance_accuracy),
    n_events,
    n_games,
    {{ list_difference_columns() }},
    {{ compute_other_p_values('n_games - 1', 'chance_accuracy') }}
from ({{ estimate_differences('pairs') }}) as differences
inner join requests using (split, run_a, probe_a, run_b, probe_b)
