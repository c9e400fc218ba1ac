"""Times writing and opening the report of a large release.

python benchmarks/report_page.py DIRECTORY [--events 15000] [--runs 1] [--reply-length 0]

DIRECTORY keeps the release and its warehouse, which a second call reuses. Opening the page needs chromium on PATH.
"""

import argparse
import json
import random
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from unittest.mock import patch

from playwright.sync_api import Page, sync_playwright
from tabulate import tabulate
from timing import BIN, format_duration, time_call, time_process

import sportsd
from sportsd.core.reply_files import ReplyRecord, get_replies_path, serialize_replies
from sportsd.sample.release import write_sample


def write_replies(release: Path, length: int) -> None:
    """Replies of random words, which compress no better than prose."""
    generator = random.Random(0)
    words = ["".join(generator.choices(ascii_lowercase, k=generator.randint(2, 8))) for _ in range(2000)]
    corpus = " ".join(generator.choices(words, k=200 * length))
    for path in release.glob("responses/*/responses_*.json"):
        offsets = {uid: generator.randrange(len(corpus) - length) for uid in json.loads(path.read_bytes())}
        records = [ReplyRecord(uid, corpus[offset : offset + length]) for uid, offset in offsets.items()]
        get_replies_path(path).write_bytes(serialize_replies(records))


def build_warehouse(directory: Path, event_count: int, run_count: int, reply_length: int) -> Path:
    db = directory / f"{event_count}_events_{run_count}_runs_{reply_length}_characters" / "sportsd.duckdb"
    if not db.exists():
        # The sample's experiments are not built here, and take most of the time to write.
        with patch("sportsd.sample.release.write_experiments"):
            write_sample(db.parent / "release", games=60, events=event_count // 2, runs=run_count)
        if reply_length:
            write_replies(db.parent / "release", reply_length)
        sportsd.build(db.parent / "release", db=db).close()
    return db


def open_view(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_function("() => document.querySelector('main')?.dataset.rendered === location.hash")


def time_views(path: Path) -> Iterator[tuple[str, str]]:
    """Each view after the first is opened in the loaded page, as a link would open it."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def time_view(fragment: str | None) -> str:
            return format_duration(time_call(partial(open_view, page, f"{path.as_uri()}{fragment}")).seconds)

        yield "Load the page", time_view("#leaderboard")
        yield "A model", time_view(page.locator("tr.model a").first.get_attribute("href"))
        yield "Compare", time_view("#compare")
        yield "The event list", time_view("#events")
        yield "An event", time_view(page.locator("tbody a").first.get_attribute("href"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--events", type=int, default=15_000)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--reply-length", type=int, default=0, help="characters in each reply")
    args = parser.parse_args()
    db = build_warehouse(args.directory.absolute(), args.events, args.runs, args.reply_length)
    path = db.parent / "report.html"
    timing = time_process(BIN / "sportsd", "report", "--db", db, "--output", path)
    rows = [
        ("`sportsd report`", f"{format_duration(timing.seconds)}, {timing.peak_mb:.0f} MB"),
        ("Page size", f"{path.stat().st_size / 1e6:.1f} MB"),
        *time_views(path),
    ]
    print(tabulate(rows, ["Work", "Result"], tablefmt="github"))


if __name__ == "__main__":
    main()
