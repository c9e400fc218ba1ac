"""Which runs get the parts of the page that would grow too large if every run had them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import accumulate

from sportsd.core.errors import SportsdError
from sportsd.warehouse import Warehouse

DETAILED_RUN_COUNT = 30
# Ratings grow as runs x probes x options, and take about three bytes each in the page.
MAX_RATING_COUNT = 1_500_000
# Tendencies are computed from every answer of a run.
MAX_TENDENCY_ANSWER_COUNT = 750_000
# Pairs grow as the square of the runs. Past the first limit, only the best runs are paired with each other.
MAX_RUNS_FOR_ALL_PAIRS = 500
COMPARED_RUN_COUNT = 100
# Each dot of a run's pitch map is an SVG element.
MAX_MAP_DOT_COUNT = 1000

_RUNS_BY_RANK = """
    with rating_counts as (
        select contestant, sum(n_options) as n_ratings
        from metrics join (select split, count(*) as n_options from options group by split) using (split)
        where stratum = 'all' and probe <> 'choice'
        group by contestant
    )
    select contestant, model, coalesce(n_ratings, 0) as n_ratings
    from leaderboard left join rating_counts using (contestant)
    where kind = 'model'
    group by all
    order by min(rank) nulls last, avg(rank), min(regret), contestant
"""


@dataclass(frozen=True)
class RunSelection:
    """Contestant names, by their best rank in any split."""

    runs: list[str]
    requested: list[str]
    compared: list[str]
    with_tendencies: list[str]
    detailed: list[str]
    with_ratings: list[str]


def select_runs(warehouse: Warehouse, models: Sequence[str]) -> RunSelection:
    """Select the best runs, and those that `models` names by contestant or by model.

    Raises SportsdError for a name in `models` that the warehouse lacks.
    """
    runs = warehouse.rows(_RUNS_BY_RANK)
    names = [run["contestant"] for run in runs]
    known_names = {*names, *(run["model"] for run in runs)}
    for name in models:
        if name not in known_names:
            suggestions = get_close_matches(name, known_names) or names[:5]
            advice = f"Names here include: {', '.join(suggestions)}." if suggestions else "It has no response files."
            raise SportsdError(f"The warehouse has no model '{name}'. {advice}")
    requested = {run["contestant"] for run in runs if run["contestant"] in models or run["model"] in models}

    def select_best(count: int) -> list[str]:
        return [name for index, name in enumerate(names) if index < count or name in requested]

    cumulative_rating_counts = list(accumulate(run["n_ratings"] for run in runs[:DETAILED_RUN_COUNT]))
    [(event_count,)] = warehouse.fetch("select count(*) from events")[1]
    return RunSelection(
        runs=names,
        requested=select_best(0),
        compared=names if len(names) <= MAX_RUNS_FOR_ALL_PAIRS else select_best(COMPARED_RUN_COUNT),
        with_tendencies=select_best(max(DETAILED_RUN_COUNT, MAX_TENDENCY_ANSWER_COUNT // event_count)),
        detailed=select_best(DETAILED_RUN_COUNT),
        with_ratings=select_best(bisect_right(cumulative_rating_counts, MAX_RATING_COUNT)),
    )
