-- The rows of experiment_metrics within one stratum, on one probe, or on the events of a relation.
{{ config(meta={'parameters': "stratum_name := 'all', probe_name := null, events := null"}) }}

with {{ define_subset_events('events', stratum='stratum_name') }},

{{ define_subset_estimates(ref('int_runs'), 'probe_name') }}

select * from ({{ estimate_experiment_means(
    'subset_estimates', events='subset_events', scores='subset_scores', extra_columns=['stratum_name as stratum']
) }})
