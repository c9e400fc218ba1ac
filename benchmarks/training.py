"""Times the reward function and `Warehouse.score`, a call against a call in one process.

python benchmarks/training.py [RELEASE]
"""

import argparse
import random
import re
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

from tabulate import tabulate

import sportsd
from sportsd.training import create_reward_function

COMPLETION_COUNT = 1024
COMPLETION_LENGTH = 2048
REPEAT_COUNT = 15
ANSWER_PATTERN = re.compile(r"ANSWER:\s*(\w+)")
SENTENCES = (
    "Teammate A is marked closely, so a pass there could be intercepted.",
    "A shot from this distance has a low chance of scoring, about 0.04.",
    "The lane to teammate C looks open, but the keeper may come out.\n",
    "If the defender steps up, I would rather keep possession.",
    "**Option B:** it moves the ball 12 m forward, and the risk is < 20%.\n",
)
TEMPLATES = {
    "in `<think>`": "<think>{}</think>\nANSWER: {}",
    "as plain text": "{}\nANSWER: {}",
    "as plain text, with no `ANSWER:`": "{}\nMy choice is {}.",
}

type Comparison = tuple[str, Callable[[], object], str, Callable[[], object]]


def create_reasoning(generator: random.Random) -> str:
    """Cut at a sentence's end, since a fragment such as "Teammate A." would state a choice."""
    return " ".join(generator.choices(SENTENCES, k=50))[:COMPLETION_LENGTH].rpartition(". ")[0] + "."


def create_comparisons(warehouse: sportsd.Warehouse) -> Iterator[Comparison]:
    ev: dict[str, dict[str, float]] = {}
    [(split,)] = warehouse.fetch("select min(split) from options")[1]
    for uid, action, value in warehouse.fetch("select uid, action, ev from options where split = ?", [split])[1]:
        ev.setdefault(uid, {})[action] = value

    def score_by_card(uid: str, answer: str) -> dict[str, float]:
        values = ev[uid]
        best, chance = max(values.values()), sum(values.values()) / len(values)
        return {
            "regret": best - values[answer],
            "skill": (values[answer] - chance) / (best - chance) if best > chance else 1.0,
            "correct": values[answer] == best,
        }

    generator = random.Random(0)
    uids = generator.choices(sorted(ev), k=COMPLETION_COUNT)
    labels = [generator.choice(sorted(ev[uid])) for uid in uids]
    splits = [split] * COMPLETION_COUNT
    reward = create_reward_function(warehouse)

    def score_labels() -> list[float]:
        return [score_by_card(uid, label)["skill"] for uid, label in zip(uids, labels, strict=True)]

    def create_call(completions: list) -> Callable[[], object]:
        errors = (abs(a - b) for a, b in zip(reward(completions, uids, splits), score_labels(), strict=True))
        assert max(errors) < 1e-9, "The reward differs from the card's skill."
        return lambda: reward(completions, uids, splits)

    title = f"Reward, {COMPLETION_COUNT:,}"
    messages = [[{"role": "assistant", "content": label}] for label in labels]
    yield f"{title} bare labels", create_call(labels), "the card's `score()`", score_labels
    yield f"{title} bare labels as chat messages", create_call(messages), "the card's `score()`", score_labels
    for name, template in TEMPLATES.items():
        texts = [template.format(create_reasoning(generator), label) for label in labels]
        yield (
            f"{title} completions of 2 KB, reasoning {name}",
            create_call(texts),
            "one `re.search` each",
            lambda texts=texts: [ANSWER_PATTERN.search(text) for text in texts],
        )

    for event_count in (8, len(ev)):
        picks = {uid: min(ev[uid]) for uid in sorted(ev)[:event_count]}

        def compute_card_means(picks: dict[str, str] = picks) -> list[float]:
            scores = [score_by_card(uid, label) for uid, label in picks.items()]
            return [sum(score[name] for score in scores) / len(scores) for name in scores[0]]

        yield (
            f"`Warehouse.score`, {event_count:,} picks",
            lambda picks=picks: warehouse.score(picks, split=split),
            "the card's `score()`, averaged",
            compute_card_means,
        )


def measure_calls(*functions: Callable[[], object]) -> list[float]:
    """Return the least seconds of each function, called in turns."""
    rounds = [[timeit.timeit(function, number=1) for function in functions] for _ in range(REPEAT_COUNT)]
    return [min(durations) for durations in zip(*rounds, strict=True)]


def print_table(warehouse: sportsd.Warehouse) -> None:
    rows = []
    for name, function, baseline_name, baseline in create_comparisons(warehouse):
        seconds, baseline_seconds = measure_calls(function, baseline)
        durations = [f"{value * 1000:.3g} ms" for value in (seconds, baseline_seconds)]
        ratio = seconds / baseline_seconds
        rows.append([name, durations[0], baseline_name, durations[1], f"{ratio:,.{2 if ratio < 100 else 0}f}x"])
    print(tabulate(rows, ["Work", "sportsd", "Baseline", "Baseline's time", "Time ratio"], tablefmt="github"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", nargs="?", help="the release directory (default: the sample)")
    release = parser.parse_args().release
    with (
        tempfile.TemporaryDirectory() as directory,
        sportsd.build(release, db=Path(directory, "benchmark.duckdb"), settings={"exclude": ["*"]}) as warehouse,
    ):
        print_table(warehouse)


if __name__ == "__main__":
    main()
