"""The statistics models on given scores, in memory and without dbt."""

from functools import cache
from unittest.mock import patch

import duckdb
import pyarrow as pa
from sql_templates import create_environment, render_model

TABLES = ("int_t_quantiles", "int_group_sizes", "int_estimates", "int_checkpoints", "int_ranks", "int_pair_tests")
VIEWS = ("metrics", "leaderboard", "versus_players", "comparisons", "ablations", "experiment_metrics", "tendencies")
FUNCTIONS = (
    *("compare_names", "compare", "experiment_means", "clustered_mean"),
    *("rank_subset", "compare_subset", "partial_groups"),
)

MAX_COMPARED = 10
# These macros need dbt. There is one batch and one probe.
_MACRO_STUBS = {
    "in_batch": lambda: "true",
    "is_headline": lambda *_, **__: "count(*) over () > 0",
    "get_settings": lambda: {"max_compared": MAX_COMPARED},
}

# Options are in the order of `regrets`. The last is the shot, and every one succeeds with probability exp(-regret).
_SCORE_RELATIONS = """
    create table int_events as
    select
        (row_number() over (order by split, uid))::integer as event_id,
        (dense_rank() over (order by split, game))::integer as game_id,
        split, uid, game, 'low_vaep' as stratum, player_position, regrets::double[] as regret_list,
        list_transform(regret_list, lambda regret, index: index::varchar) as actions,
        list_transform(regret_list, lambda regret, index: index = len(regrets)) as is_shot_list,
        list_transform(regret_list, lambda regret: (regret = 0)::double) as accuracy_list,
        list_avg(regret_list) as mean_regret, mean_regret = 0 as has_no_choice,
        list_transform(regret_list, lambda regret: coalesce(1 - regret / nullif(mean_regret, 0), 1)) as skill_list,
        regret_list[player_position] as player_regret,
        skill_list[player_position] as player_skill,
        accuracy_list[player_position] as player_accuracy
    from given_events;
    create view events as select split, uid, game, 0 as pitch_x from int_events;
    create view option_features as
    select split, uid, unnest(actions) as action, exp(-unnest(regret_list)) as success_probability,
        0.3 - unnest(regret_list) as success_value, -0.01 as failure_value, generate_subscripts(actions, 1) as target_x
    from int_events;

    create table runs as
    select *, map {}::map(varchar, varchar) as attributes
    from (
        select 'model' as kind, contestant, split_part(contestant, '__', 1) as model,
            coalesce(nullif(split_part(contestant, '__', 2), ''), 'full') as condition,
            coalesce(experiment::varchar, model) as experiment, repeat_index::bigint as repeat_index,
            checkpoint_step::bigint as checkpoint_step
        from (select distinct contestant::varchar as contestant from given_picks)
        left join (select * replace (contestant::varchar as contestant) from given_runs) using (contestant)
        union all values ('human', 'players', 'players', 'full', 'players', null, null),
            ('baseline', 'random', 'random', 'full', 'random', null, null)
    );
    create table int_runs as select hash(contestant) as run_id, kind, model, condition, contestant from runs;
    create table int_scores as
    select
        hash(contestant) as run_id, 'choice' as probe, split, event_id, game_id, stratum, 'answered' as status, picks,
        has_no_choice,
        list_avg(list_select(regret_list, picks)) as regret, player_regret,
        list_avg(list_select(skill_list, picks)) as skill, player_skill,
        list_avg(list_select(accuracy_list, picks)) as accuracy, player_accuracy
    from (
        select contestant::varchar as contestant, split, uid, [position] as picks from given_picks
        union all select 'players', split, uid, [player_position] from int_events
        union all select 'random', split, uid, generate_series(1, len(actions)) from int_events
    ) inner join int_events using (split, uid);
    create table int_run_probes as select distinct run_id, split, probe, false as is_sparse_probe from int_scores;
"""


class Reference(str):
    """The result of ref()."""

    def render(self):
        return self


@cache
def render_definition(name):
    config = {}
    with patch.dict(create_environment().globals, _MACRO_STUBS):
        query = render_model(name, ref=Reference, config=lambda **values: config.update(values) or "")
    if name in FUNCTIONS:
        return f"create macro {name}({config['meta']['parameters']}) as table ({query}\n)"
    return f"create {'table' if name in TABLES else 'view'} {name} as {query}"


def create_score_database(events, picks, runs=None, models=TABLES + VIEWS + FUNCTIONS, *, max_game_count=None):
    """A connection with `models`. Each argument is a list of rows or a dict of columns, and positions count from 1.

    events: split, uid, game, regrets (a list), player_position
    picks:  contestant, split, uid, position
    runs:   contestant, experiment, repeat_index, checkpoint_step

    With many splits, `max_game_count` saves computing the t quantiles for the games of `all`.
    """
    connection = duckdb.connect()
    runs = runs or [{"contestant": "", "experiment": None, "repeat_index": None, "checkpoint_step": None}]
    for name, rows in {"given_events": events, "given_picks": picks, "given_runs": runs}.items():
        connection.register(name, pa.Table.from_pylist(rows) if isinstance(rows, list) else pa.table(rows))
    connection.execute(_SCORE_RELATIONS)
    for name in models:
        definition = render_definition(name)
        if name == "int_t_quantiles" and max_game_count:
            definition = definition.replace("max(game_id)", f"least(max(game_id), {max_game_count})")
        connection.execute(definition)
    return connection


def fetch_rows(connection, query, parameters=None):
    return connection.sql(query, params=parameters).to_arrow_table().to_pylist()
