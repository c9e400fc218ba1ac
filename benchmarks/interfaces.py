"""Times every mart, table function, command and notebook on built warehouses."""

import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from tabulate import tabulate
from timing import BIN, format_duration, time_call, time_process

import sportsd
from sportsd.core.paths import get_project_directory

MARTS = """
    select table_name, bool_or(column_name = 'model') as has_model
    from duckdb_columns() where database_name = 'warehouse' and schema_name = 'main' group by all order by 1
"""
VOTES = """
    with votes as (
        select 'vote' as contestant, split, uid, unnest(answer_actions) as action
        from scores where kind = 'model' and is_headline
    )
"""
CLEAR_EVENTS = "with clear_events as (from events where margin > sd)"


def time_every_interface(warehouses: Mapping[str, tuple[Path, Path]]) -> str:
    """`warehouses` maps a label to a warehouse and one of its response files. Each time is one measurement."""
    columns = [
        dict(_time_sql(db, file)) | dict(_time_processes(db, _get_model(file))) for db, file in warehouses.values()
    ]
    rows = [[work, *(column[work] for column in columns)] for work in columns[0]]
    return tabulate(rows, ["Work", *warehouses], tablefmt="github")


def _get_model(file: Path) -> str:
    return file.stem.removeprefix("responses_")


def _time_sql(db: Path, file: Path) -> Iterator[tuple[str, str]]:
    model = _get_model(file)
    with sportsd.connect(db) as warehouse:

        def time_query(query: str, *parameters: str) -> str:
            # Hashing every column makes DuckDB compute it all without sending it to Python.
            everything = f"select max(hash(columns(*))) from ({query})"
            return format_duration(time_call(lambda: warehouse.fetch(everything, parameters)).seconds)

        for mart, has_model in warehouse.fetch(MARTS)[1]:
            one = f" ({time_query(f'from {mart} where model = ?', model)})" if has_model else ""
            yield f"`{mart}`", time_query(f"from {mart}") + one
        yield "`compare()`", time_query("from compare(?, 'players')", model)
        yield "`score_responses()`, one file", time_query("from score_responses(?)", str(file))
        yield "`score_picks()`, a vote of every run", time_query(f"{VOTES} from score_picks('votes')")
        yield "`rank_subset()`", time_query(f"{CLEAR_EVENTS} from rank_subset('clear_events')")
        yield "`estimate_effects()`", time_query("from estimate_effects('condition', 'full')")
        yield "`compare_picks()`", time_query("from compare_picks(?, 'players')", model)


def _time_processes(db: Path, model: str) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        commands = [["leaderboard"], ["compare", model, "players"], ["sql", "from release"]]
        commands += [["leaderboard", "--where", "margin > 0.01"], ["leaderboard", "--common"], ["export", "marts"]]
        for command in [*commands, ["report"], ["check"]]:
            timing = time_process(BIN / "sportsd", *command, cwd=Path(scratch), SPORTSD_DB=db)
            name = " ".join([command[0], *(word for word in command if word.startswith("--"))])
            yield f"`sportsd {name}`", format_duration(timing.seconds)
        for notebook in sorted(get_project_directory().glob("notebooks/*.ipynb")):
            timing = time_process(BIN / "jupyter", "execute", notebook, SPORTSD_DB=db)
            yield f"Notebook `{notebook.stem}`", format_duration(timing.seconds)
