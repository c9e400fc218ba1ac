"""`sportsd generate` beside silly-kicks, on StatsBomb's data. Prints a Markdown table.

uv run --with silly-kicks --with xgboost-cpu python benchmarks/generation.py STATSBOMB_DIR [--games N] [--scale 10]
"""

import argparse
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

import pyarrow as pa
from tabulate import tabulate
from timing import BIN, format_duration, time_call, time_process, time_side_by_side

from sportsd.generation.catalog import Game, read_catalog
from sportsd.generation.database import open_database, read_files, run_sql
from sportsd.generation.extraction import GAMES_PER_BATCH
from sportsd.generation.settings import WORKER_COUNT


def list_games(directory: Path, scratch_directory: Path, game_count: int | None) -> list[Game]:
    with open_database(scratch_directory) as connection:
        games = read_catalog(connection, directory).games
    return [game for game in games if game.events_path and game.frames_path][:game_count]


def link_games(games: list[Game], directory: Path) -> Path:
    """A StatsBomb directory of links to `games`. They get new ids, so one game can occur many times."""
    for name in ("matches/1", "events", "three-sixty"):
        (directory / name).mkdir(parents=True)
    for game_id, game in enumerate(games):
        for path in (game.events_path, game.frames_path):
            (directory / path.parent.name / f"{game_id}{''.join(path.suffixes)}").symlink_to(path)
    (directory / "competitions.json").write_text("[]")
    (directory / "matches/1/1.json").write_text(json.dumps([{"match_id": game_id} for game_id in range(len(games))]))
    return directory


def read_actions(paths: list[Path], scratch_directory: Path) -> pa.Table:
    """The steps of generation from files to SPADL, with its batches and its workers."""

    def read_batch(batch: tuple[Path, ...]) -> pa.Table:
        with open_database(scratch_directory) as connection:
            read_files(connection, "events", batch)
            return run_sql(connection, "actions").table("actions").to_arrow_table()

    with ThreadPoolExecutor(WORKER_COUNT) as executor:
        return pa.concat_tables(executor.map(read_batch, batched(paths, GAMES_PER_BATCH, strict=False)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("statsbomb_directory", type=Path)
    parser.add_argument("--games", type=int, help="use only the first N games (default: all)")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--scale", type=int, help="also run sportsd on this many copies of the games")
    args = parser.parse_args()
    import generation_peer as peer

    with tempfile.TemporaryDirectory() as name:
        scratch_directory = Path(name)
        games = list_games(args.statsbomb_directory, scratch_directory, args.games)
        paths = [game.events_path for game in games]

        def time_generate(scale: int = 1):
            directory = Path(tempfile.mkdtemp(dir=scratch_directory))
            data_directory = link_games(games * scale, directory / "data")
            return time_process(BIN / "sportsd", "generate", data_directory, directory / "release", "--no-media")

        results = {}
        spadl_timings = time_side_by_side(
            [
                lambda: time_call(lambda: results.update(actions=read_actions(paths, scratch_directory))),
                lambda: time_call(lambda: results.update(peer_actions=[*map(peer.read_actions, paths)])),
            ],
            args.repeats,
        )
        key_timings = time_side_by_side(
            [time_generate, lambda: time_process(sys.executable, peer.__file__, *paths)], args.repeats
        )
        rows = [
            [
                label,
                format_duration(measured.seconds),
                format_duration(baseline.seconds),
                f"{baseline.seconds / measured.seconds:.1f}x",
            ]
            for label, (measured, baseline) in (
                ("Files to SPADL (call)", spadl_timings),
                ("Whole key, against read to rate (process)", key_timings),
            )
        ]
        rows.append(["Peak memory of that process", *(f"{timing.peak_mb:.0f} MB" for timing in key_timings), ""])
        if args.scale:
            timing = time_generate(args.scale)
            label = f"Whole key, {args.scale * len(games)} games"
            rows.append([label, f"{format_duration(timing.seconds)}, {timing.peak_mb:.0f} MB", "", ""])
    print(tabulate(rows, [f"{len(games)} games", "sportsd", "silly-kicks", "Speed-up"], "github"))
    differing_count = peer.count_differing_actions(results["peer_actions"], results["actions"].to_pandas())
    print(f"\n{differing_count} of {len(results['actions']):,} SPADL actions differ.")


if __name__ == "__main__":
    main()
