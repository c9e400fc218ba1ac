"""Times `sportsd run` beside a bare Inspect task that makes the same requests to a local server.

The text condition has the cheapest requests, so the command's fixed costs weigh most under it.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate
from timing import BIN, Timing, format_duration, time_process, time_side_by_side

from sportsd.sample import write_sample

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from model_server import ModelServer, prefer_last_option

MODEL = "openai-api/local/toy"
LATENCY_SECONDS = 0.1
BASELINE = Path(__file__).with_name("bare_inspect_task.py")


def handle_with_latency(request):
    time.sleep(LATENCY_SECONDS)
    return prefer_last_option(request)


def measure_commands(directory: Path, server: ModelServer, event_count: int, repeats: int) -> list[Timing]:
    """Return the timings of a first run, of another run into the same output directory, and of the baseline."""
    bodies_path = directory / "bodies.json"
    output_directories: list[str] = []

    def time_requests(*command: object) -> Timing:
        server.requests.clear()
        timing = time_process(*command, cwd=directory, LOCAL_API_KEY="none", XDG_DATA_HOME=directory)
        bodies = sorted((request.body for request in server.requests), key=json.dumps)
        if not bodies_path.exists():
            bodies_path.write_text(json.dumps(bodies))
        assert len(bodies) == event_count and bodies == json.loads(bodies_path.read_text()), "The requests differ."
        return timing

    def time_run(name: str) -> Timing:
        if name == "first":
            output_directories.append(tempfile.mkdtemp(dir=directory))
        flags = ("--release", "release", "--out", output_directories[-1], "--condition", "text", "--name", name)
        return time_requests(BIN / "sportsd", "run", MODEL, "--base-url", server.url, *flags)

    contenders = [
        lambda: time_run("first"),
        lambda: time_run("second"),
        lambda: time_requests(sys.executable, BASELINE, bodies_path, MODEL, server.url),
    ]
    return time_side_by_side(contenders, repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=700, help="for each of the two splits (default: %(default)s)")
    parser.add_argument("--repeats", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ModelServer() as server:
        server.handle = handle_with_latency
        write_sample(Path(name) / "release", events=args.events, runs=1)
        *timings, baseline = measure_commands(Path(name), server, 2 * args.events, args.repeats)
    labels = ("`sportsd run`, including the build of the answer key", "`sportsd run`, with the answer key built")
    rows = [
        [
            label,
            format_duration(timing.seconds),
            format_duration(baseline.seconds),
            f"{timing.seconds / baseline.seconds:.2f}",
        ]
        for label, timing in zip(labels, timings, strict=True)
    ]
    headers = [f"{2 * args.events:,} events, 100 ms of latency", "sportsd", "Bare Inspect task", "Ratio"]
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
