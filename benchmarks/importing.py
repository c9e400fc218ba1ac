"""Times `sportsd import` and `sportsd ensemble` in one process, on a built warehouse with at least two runs.

python benchmarks/importing.py [WAREHOUSE]
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from tabulate import tabulate

import sportsd
from sportsd.importing import import_responses, write_ensemble

REPLY = "Teammate A is marked closely, so a pass there could be intercepted. " * 150 + "\nANSWER: A"


def create_calls(warehouse: sportsd.Warehouse, directory: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    events = warehouse.rows("select split, uid, md5(split || '/' || uid) as custom_id from events")
    result = {"type": "succeeded", "message": {"content": [{"type": "text", "text": REPLY}], "stop_reason": "end_turn"}}
    lines = (json.dumps({"custom_id": event["custom_id"], "result": result}) for event in events)
    (directory / "batch.jsonl").write_text("\n".join(lines))
    table = pd.DataFrame(events).drop(columns="custom_id").assign(prediction=REPLY)
    table.to_csv(directory / "table.csv")
    table.to_parquet(directory / "table.parquet")
    table.to_excel(directory / "table.xlsx")
    options = {"name": "mine", "output_directory": directory / "runs", "force": True}
    for path in sorted(directory.glob("*.*")):
        title = f"Import {len(events):,} replies of 10 KB from {path.name}"
        yield title, partial(import_responses, warehouse, path, **options)
    query = "select distinct contestant from leaderboard where kind = 'model' and probe = 'q3_ev' order by all limit 5"
    names = [name for (name,) in warehouse.fetch(query)[1]]
    for method in ("vote", "mean"):
        yield f"The {method} of {len(names)} runs", partial(write_ensemble, warehouse, names, method=method, **options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", nargs="?", help="default: $SPORTSD_DB, or sportsd.duckdb")
    rows = []
    with sportsd.connect(parser.parse_args().warehouse) as warehouse, tempfile.TemporaryDirectory() as directory:
        for title, call in create_calls(warehouse, Path(directory)):
            wall_start, cpu_start = time.perf_counter(), time.process_time()
            call()
            rows.append([title, time.perf_counter() - wall_start, time.process_time() - cpu_start])
    print(tabulate(rows, ["Work", "Seconds", "CPU seconds"], tablefmt="github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
