"""What `sportsd run` prints."""

from sportsd.cli.commands.score import print_scores
from sportsd.core.formatting import escape_control_characters, print_diagnostic
from sportsd.inference import RunResult, RunSummary, Usage
from sportsd.prompts.requests import ModelRequest
from sportsd.warehouse import connect

_MAX_ERROR_LENGTH = 500


def print_plan(result: RunResult) -> None:
    """Print the result of a dry run."""
    request = result.example_request
    if request is None:
        for run in result.runs:
            print(f"Would write {run.reply_count} replies as {run.name}.")
        return
    print("One request:\n")
    for example in request.examples:
        _print_request(example.request)
        print(f"\n<the example's answer> {escape_control_characters(example.answer)}\n")
    _print_request(request)
    if len(result.runs) > 1:
        print()
        for run in result.runs:
            print(f"{run.name}: {run.pending_count} calls, {_format_usage(run.session_usage)}")
    requests = result.pending_requests
    turns = [turn for request in requests for turn in request.turns]
    media = f"{sum(len(turn.image_paths) for turn in turns)} images"
    if clip_count := sum(turn.video_path is not None for turn in turns):
        media += f" and {clip_count} clips"
    event_count = sum(run.event_count for run in result.runs)
    print(
        f"\nWould make {len(requests)} calls with {media}; "
        f"{event_count - len(requests)} of {event_count} events already have a reply."
    )
    bases = {
        "the saved replies" if run.usage.input_tokens else "the size of the requests, without reasoning tokens"
        for run in result.runs
    }
    basis = " and ".join(sorted(bases))
    print(f"Estimated tokens: {_format_usage(result.usage)}, from {basis}.")
    if result.usage.cost is None:
        print("For the cost, give --price INPUT,OUTPUT.")


def print_summary(result: RunResult, *, is_from_log: bool) -> None:
    total_usage = _format_usage(sum((run.usage for run in result.runs), Usage()))
    current_usage = "" if is_from_log else f"{_format_usage(result.usage)} now; "
    print_diagnostic(f"Tokens: {current_usage}{total_usage} in all.")
    if result.first_error:
        print_diagnostic(f"The first failure: {escape_control_characters(result.first_error[:_MAX_ERROR_LENGTH])}")
    if result.stop_cause == "max_cost":
        print_diagnostic("Stopped, because another request could exceed --max-cost.")
    resume_command = "`inspect eval-retry`" if is_from_log else "the same command again"
    for run in result.runs:
        for path in run.response_paths:
            print_diagnostic(f"Wrote {escape_control_characters(str(path))}")
        _print_unanswered_counts(run, is_from_log=is_from_log)
        if run.pending_count:
            print_diagnostic(
                f"{run.name}: {run.pending_count} of {run.event_count} events have no reply yet. "
                f"Run {resume_command} to request them."
            )


def print_run_scores(result: RunResult) -> None:
    if result.response_paths:
        with connect(result.warehouse_path) as warehouse:
            print_scores(warehouse, result.response_paths)
        print_diagnostic("A rank here is against the players alone. `sportsd build --responses` ranks among all runs.")


def _print_request(request: ModelRequest) -> None:
    for path in filter(None, (request.video_path, *request.image_paths)):
        print(f"<the bytes of {path.name!r}>")
    print(*map(escape_control_characters, request.text.splitlines()), sep="\n")


def _print_unanswered_counts(run: RunSummary, *, is_from_log: bool) -> None:
    counts = run.unanswered_counts
    if not counts:
        return
    reasons = ", ".join(f"{count} {reason}" for reason, count in counts.items())
    message = f"{run.name}: {sum(counts.values())} of {run.reply_count} replies are unanswered ({reasons})."
    if not is_from_log:
        message += " --retry-unanswered requests them again."
        message += " A higher --max-tokens requests only the truncated ones." if "truncated" in counts else ""
    print_diagnostic(message)


def _format_usage(usage: Usage) -> str:
    tokens = f"{usage.input_tokens:,} in and {usage.output_tokens:,} out"
    return tokens if usage.cost is None or not usage.request_count else f"{tokens} (${usage.cost:,.4f})"
