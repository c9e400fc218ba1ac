-- The means of experiment_metrics within one stratum, or on one probe.
{{ config(meta={'parameters': "stratum_name := 'all', probe_name := null"}) }}

with means as (
    {{ estimate_experiment_means(
        {'regret': 'regret', 'skill': 'skill', 'accuracy': 'accuracy'},
        "estimates.stratum = stratum_name and if(
            probe_name is null or runs.kind <> 'model', estimates.is_headline, estimates.probe = probe_name::varchar
        )",
    ) }}
)

select
    kind,
    experiment,
    checkpoint_step,
    condition,
    split,
    stratum,
    is_last_checkpoint,
    probes as probe,
    n_repeats,
    n_partial_repeats,
    n_events,
    n_games,
    {{ list_estimate_columns(list_measures()) }},
    regret_repeat_sd,
    has_few_games
from means
