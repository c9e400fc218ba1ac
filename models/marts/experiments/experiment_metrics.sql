-- Grain: one row per experiment, checkpoint_step, condition and split or `all`, on each run's headline probe.
with means as (
    {{ estimate_experiment_means(
        {
            'regret': 'regret',
            'skill': 'skill',
            'accuracy': 'accuracy',
            'regret_diff': 'regret - player_regret',
            'skill_diff': 'skill - player_skill',
            'accuracy_diff': 'accuracy - player_accuracy',
        },
        "estimates.is_headline and estimates.stratum = 'all'",
    ) }}
)

select
    kind,
    experiment,
    checkpoint_step,
    condition,
    split,
    is_last_checkpoint,
    probes as probe,
    n_repeats,
    n_partial_repeats,
    n_events,
    n_games,
    {{ list_estimate_columns(list_measures()) }},
    regret_repeat_sd,
    regret_df,
    {{ list_difference_columns() }}
from means
