"""Sends the pending requests of sessions through Inspect, saving each reply as it arrives."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import inspect_ai
from inspect_ai.log import EvalLog
from inspect_ai.model import GenerateConfig, Model, get_model
from inspect_ai.solver import Generate, TaskState
from inspect_ai.util import DisplayType
from rich.text import Text

from sportsd.core.errors import SportsdError
from sportsd.inference.budget import Budget
from sportsd.inference.cost import measure_usage
from sportsd.inference.generation_options import TRANSPORT_OPTIONS
from sportsd.inference.results import StopCause
from sportsd.inference.session import InferenceSession
from sportsd.inference.task import create_task, generate_reply
from sportsd.prompts.requests import ModelRequest, PromptTemplate

# A wrong key or a dead server fails every request.
MAX_FAILURE_COUNT = 25
_COLLECTION_THRESHOLD = 50_000


def send_requests(
    sessions: Sequence[InferenceSession],
    template: PromptTemplate,
    *,
    base_url: str | None,
    config: GenerateConfig,
    max_cost: float | None,
    display: DisplayType,
) -> StopCause | None:
    """Send each pending request once, with Inspect's retries. Raises SportsdError if the model cannot be created."""
    sessions = [session for session in sessions if session.pending_requests]
    if not sessions:
        return None
    files = sessions[0].files
    # A free model never has a cost, so a budget would send its requests singly.
    budget = Budget(max_cost) if max_cost and files.price and files.price.compute_cost(1, 1) else None
    logs: list[EvalLog] = []
    with _defer_garbage_collection(), suppress(KeyboardInterrupt):
        logs = inspect_ai.eval(
            [_create_session_task(session, template, budget) for session in sessions],
            model=_create_model(files.config.model, base_url),
            log_dir=str(files.output_directory / "logs"),
            # The release already has the media, which would take gigabytes in a full run's log.
            log_images=False,
            # The reply store already has each reply. Inspect's live buffer would write it a second time.
            log_realtime=False,
            fail_on_error=MAX_FAILURE_COUNT,
            max_tasks=1,
            score=False,
            ctl_server=False,
            display=display,
            **config.model_dump(exclude_none=True, include=TRANSPORT_OPTIONS),
        )
    if len(logs) < len(sessions) or any(log.status == "cancelled" for log in logs):
        return "interrupted"
    for session, log in zip(sessions, logs, strict=True):
        session.first_error = session.first_error or (log.error.message if log.error else None)
    return "max_cost" if budget and budget.is_exhausted else None


def _create_session_task(session: InferenceSession, template: PromptTemplate, budget: Budget | None) -> inspect_ai.Task:
    files = session.files

    async def handle_request(request: ModelRequest, state: TaskState, generate: Generate) -> None:
        if budget and not await budget.reserve():
            return
        cost = 0.0
        try:
            reply, entry = await generate_reply(request, state, generate, template, use_schema=files.config.schema)
            session.save_reply(request, reply, entry)
            # A server that reports no usage is charged the estimate. A rejected request is not billed.
            if budget and (reply.input_tokens or reply.stop_reason != "content_filter"):
                cost = measure_usage([reply], files.price).cost or session.estimate_usage([request]).cost or 0.0
        except Exception as error:
            # Inspect wraps the provider's error in one that shows the request, or only the retry count.
            session.save_failure(request, str(error.__cause__ or error))
            raise
        finally:
            if budget:
                budget.release(cost)

    return create_task(
        files.release,
        template,
        list(session.pending_requests.values()),
        handle_request,
        use_schema=files.config.schema,
        name=str(files.name),
        config=GenerateConfig.model_validate(files.config.settings),
    )


def _create_model(name: str, base_url: str | None) -> Model:
    try:
        return get_model(name, base_url=base_url, memoize=False)
    # Inspect has no public class for a missing key or package, and each provider raises its own.
    except Exception as error:
        raise SportsdError(f"Cannot use the model {name}: {Text.from_markup(str(error)).plain.strip()}") from error


@contextmanager
def _defer_garbage_collection() -> Iterator[None]:
    """Inspect allocates so many short-lived objects that, by default, collection takes over a tenth of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_COLLECTION_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
