"""Run vision-language models on each event, write their response files and print their scores.

MODEL is an Inspect AI model id. Its key comes from the environment, such as OPENAI_API_KEY.
Several models, and repeated prompt options, give one run for each combination.
The same command resumes a run that was stopped, and repeats each request that failed.
The exit status is 3 while any event still lacks a reply, and 130 after Ctrl-C.

examples:
  sportsd run openai/gpt-4o --release SportsD --out runs --dry-run --price 2.5,10
  sportsd run openai/gpt-4o --release SportsD --out runs --limit 30 --protocol choice
  sportsd run openai-api/local/qwen --base-url http://localhost:8000/v1 --release SportsD --out runs
  sportsd run openai/gpt-4o openai/gpt-4o-mini --prompt direct --prompt reasoning --release SportsD --out runs
"""

import argparse
import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sportsd.core.errors import SportsdError
from sportsd.core.formatting import print_diagnostic

if TYPE_CHECKING:
    from sportsd.inference.run_options import Prices

_EXIT_INCOMPLETE = 3
_EXIT_INTERRUPTED = 130
_COMMON_PARAMETERS = ("out", "release", "name", "warn_only", "replace", "dry_run")
_MODEL_PARAMETERS = (
    *("condition", "protocol", "media", "max_frames", "prompt", "perturb", "examples", "examples_from"),
    *("splits", "where", "subset", "limit", "seed", "repeats", "retry_unanswered", "base_url", "schema", "max_cost"),
)
_GENERATION_OPTIONS = ("temperature", "max_tokens", "max_connections", "max_retries")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("models", nargs="*", metavar="MODEL", help="provider/name, as Inspect spells it")
    add(
        "--from-log",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="send nothing; convert `inspect eval` logs",
    )

    add = parser.add_argument
    add("--release", type=Path, metavar="DIR", help="the release (default: SPORTSD_RELEASE, else the sample)")
    add("--out", type=Path, metavar="DIR", required=True, help="the directory of response files, replies and logs")
    add("--name", help="the model's name in file names and on the leaderboard (default: from MODEL)")
    add(
        "--attribute",
        type=_split_assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="record this attribute of each run; can be repeated",
    )
    add("--replace", action="store_true", help="overwrite an earlier, different run of the same name")
    add("--dry-run", action="store_true", help="show one request and estimate the tokens and cost; send nothing")
    add("--warn-only", action="append", default=[], metavar="TEST", help="as for `sportsd build`; can be repeated")

    add = parser.add_argument_group("prompt").add_argument
    add("--protocol", default="ratings", help="ratings (default): rate every action; choice: pick one")
    add(
        "--condition",
        action="append",
        help="full (default), lastframe, maponly, text, or your own as NAME=INPUTS[:FILE], "
        "such as both=maponly+text; can be repeated",
    )
    add("--media", default="frames", help="frames (default), or clip to send the video")
    add("--max-frames", type=int, metavar="N", help="send N evenly spaced frames, including the last")
    add("--prompt", action="append", help="default, direct, reasoning, or a Jinja file; can be repeated")
    add("--perturb", action="append", help="none (default), order, letters or mirror; can be repeated")
    add("--examples", type=int, action="append", metavar="N", help="show N solved events first; can be repeated")
    add("--examples-from", type=Path, metavar="DIR", help="the release of other games that --examples come from")

    add = parser.add_argument_group("events").add_argument
    add("--split", dest="splits", action="append", default=[], metavar="NAME", help="only this split; can be repeated")
    add("--where", metavar="CONDITION", help="only the events that meet this SQL, such as 'margin > sd'")
    add("--subset", type=Path, metavar="FILE", help="only these uids: one to a line, or a table with a uid column")
    add("--limit", type=int, metavar="N", help="only N events, in proportion to splits and strata")
    add("--seed", type=int, default=0, metavar="N", help="which events --limit selects (default: 0)")
    add("--repeats", type=int, metavar="N", help="write N runs, named NAME-r1 to NAME-rN")
    add("--retry-unanswered", action="store_true", help="request refused, truncated and unparsed replies again")

    add = parser.add_argument_group("cost").add_argument
    add(
        "--price",
        type=_parse_price,
        action="append",
        default=[],
        metavar="[MODEL=]INPUT,OUTPUT",
        help="US dollars per million tokens, optionally followed by ,CACHE_READ,CACHE_WRITE; can be repeated",
    )
    add("--max-cost", type=float, metavar="USD", help="stop before this command spends more; needs a price")

    add = parser.add_argument_group("generation").add_argument
    add("--base-url", metavar="URL", help="the address of your own server")
    add("--no-schema", dest="schema", action="store_false", help="do not request structured output for ratings")
    add("--temperature", type=float, metavar="T", help="default: the provider's")
    add("--max-tokens", type=int, metavar="N", help="longest reply, including reasoning (default: the provider's)")
    add("--max-connections", type=int, metavar="N", help="concurrent requests (default: Inspect adapts it)")
    add("--max-retries", type=int, metavar="N", help="for each request (default: 5)")
    add(
        "--option",
        type=_parse_option,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="any other Inspect generation option, such as reasoning_effort=low; can be repeated",
    )


def run(args: argparse.Namespace) -> int:
    # Imported here so that `sportsd --help` stays fast.
    from sportsd.cli.commands import run_output
    from sportsd.inference import convert_log, run_model

    values = vars(args)
    parameters = {name: values[name] for name in _COMMON_PARAMETERS}
    parameters |= {"price": _create_prices(args.price, args.models), "attributes": dict(args.attribute)}
    if args.from_log:
        result = convert_log(args.from_log, **parameters)
    else:
        options = {name: values[name] for name in _GENERATION_OPTIONS if values[name] is not None}
        # Inspect draws its progress on standard output, which is for results.
        with redirect_stdout(sys.stderr):
            result = run_model(
                args.models,
                **parameters,
                **{name: values[name] for name in _MODEL_PARAMETERS},
                options=options | dict(args.option),
                display="rich" if sys.stderr.isatty() else "plain",
                on_message=print_diagnostic,
            )
    if args.dry_run:
        run_output.print_plan(result)
        return 0
    run_output.print_summary(result, is_from_log=bool(args.from_log))
    if result.stop_cause == "interrupted":
        return _EXIT_INTERRUPTED
    run_output.print_run_scores(result)
    return 0 if result.is_complete else _EXIT_INCOMPLETE


def _create_prices(arguments: Sequence[tuple[str, list[float]]], models: Sequence[str]) -> Prices:
    """A price that names no model applies to each model that has none of its own."""
    from sportsd.inference import Price

    prices: dict[str, Price] = {}
    for model, values in arguments:
        if prices.setdefault(model, Price(*values)) != Price(*values):
            raise SportsdError("Two --price options apply to one model. Write each as MODEL=INPUT,OUTPUT.")
    default_price = prices.pop("", None)
    return (dict.fromkeys(models, default_price) if default_price else {}) | prices if prices else default_price


def _parse_price(text: str) -> tuple[str, list[float]]:
    model, _, numbers = text.rpartition("=")
    with suppress(ValueError):
        values = [float(number) for number in numbers.split(",")]
        if 2 <= len(values) <= 4:
            return model, values
    raise argparse.ArgumentTypeError(f"{text!r} is not [MODEL=]INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]], such as 2.5,10")


def _split_assignment(text: str) -> tuple[str, str]:
    name, separator, value = text.partition("=")
    if not separator:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def _parse_option(text: str) -> tuple[str, object]:
    name, value = _split_assignment(text)
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
