"""How often a generated key's best action survives a change of method. Prints a Markdown table.

uv run python benchmarks/generation_sensitivity.py STATSBOMB_DIR [--games N]
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path
from random import Random
from unittest.mock import patch

import duckdb
from generation import link_games, list_games
from tabulate import tabulate

from sportsd.core.pitch import LENGTH, WIDTH
from sportsd.generation import generate_release, settings, valuation

NOISE_METRES = 0.5
# Letters depend on the positions, so the best option is matched by its nearest teammate.
COMPARISON = """
with options as (
    select regexp_extract(filename, '(\\w+).answer_key', 1) as release, *
    from read_csv($directory || '/*/answer_key/*_options.csv', filename = true)
    inner join (
        select * replace (replace(filename, '_option_features', '_options') as filename)
        from read_csv($directory || '/*/answer_key/*_option_features.csv', filename = true)
    ) using (filename, uid, action)
),
matched as (
    select
        arg_min(
            (changed.is_a_star, changed.best_ev - changed.ev, changed.best_ev - changed.mean_ev),
            pow(changed.target_x - original.target_x, 2) + pow(changed.target_y - original.target_y, 2)
        ) as result
    from options as original
    inner join (
        select *, max(ev) over (partition by uid) as best_ev, avg(ev) over (partition by uid) as mean_ev
        from options where release = $release
    ) as changed using (uid, type)
    where original.release = 'default' and original.is_a_star
    group by uid
)
select avg(result[1]::integer), sum(result[2]) / sum(result[3]) from matched
"""


def add_position_noise(directory: Path) -> None:
    random = Random(0)
    for path in sorted((directory / "three-sixty").iterdir()):
        frames = json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
        for player in (player for frame in frames for player in frame["freeze_frame"]):
            x, y = player["location"]
            player["location"] = (
                random.gauss(x, NOISE_METRES * 120 / LENGTH),
                random.gauss(y, NOISE_METRES * 80 / WIDTH),
            )
        path.unlink()
        path.with_name(f"{path.name.split('.')[0]}.json").write_text(json.dumps(frames))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("statsbomb_directory", type=Path)
    parser.add_argument("--games", type=int, help="use only the first N games (default: all)")
    args = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        games = list_games(args.statsbomb_directory, directory, args.games)
        data, noisy_data = (link_games(games, directory / name) for name in ("data", "noisy_data"))
        add_position_noise(noisy_data)
        generate_release(data, directory / "default", media=False)
        for index, (label, source, seed, horizon) in enumerate(
            (
                ("Another seed", data, 1, settings.LABEL_HORIZON),
                (f"{NOISE_METRES} m of noise in every position", noisy_data, 0, settings.LABEL_HORIZON),
                ("A value label of 1 action", data, 0, 1),
                ("A value label of 10 actions", data, 0, 10),
            )
        ):
            # These keys keep every event, so they do not need the refits.
            with patch.object(settings, "LABEL_HORIZON", horizon), patch.object(valuation, "REFIT_COUNT", 1):
                generate_release(source, directory / f"changed_{index}", seed=seed, min_stability=0, media=False)
            shares = duckdb.execute(COMPARISON, {"directory": name, "release": f"changed_{index}"}).fetchone()
            rows.append([label, *(f"{share:.1%}" for share in shares)])
    print(tabulate(rows, ["Change", "Same best action", "Its regret, as a share of a random pick's"], "github"))


if __name__ == "__main__":
    main()
