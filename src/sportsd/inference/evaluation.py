"""Sends the pending requests of sessions through Inspect, saving each reply as it arrives."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import anyio
import inspect_ai
from inspect_ai.log import EvalLog
from inspect_ai.model import GenerateConfig, Model, get_model
from inspect_ai.solver import Generate, TaskState
from inspect_ai.util import DisplayType
from rich.text import Text

from sportsd.core.errors import SportsdError
from sportsd.inference.budget import Account, Budget
from sportsd.inference.generation_options import TRANSPORT_OPTIONS
from sportsd.inference.metering import RequestMeter, RequestSkippedError
from sportsd.inference.provider_calls import observe_calls
from sportsd.inference.results import StopCause
from sportsd.inference.session import InferenceSession
from sportsd.inference.task import create_task, generate_reply
from sportsd.prompts.requests import ModelRequest

_COLLECTION_THRESHOLD = 50_000


def send_requests(
    sessions: Sequence[InferenceSession],
    *,
    base_url: str | None,
    config: GenerateConfig,
    max_cost: float | None,
    display: DisplayType,
) -> StopCause | None:
    """Send each pending request once, with Inspect's retries. Raises SportsdError if a model cannot be created."""
    sessions = [session for session in sessions if session.pending_requests]
    if not sessions:
        return None
    budget = Budget(max_cost) if max_cost else None
    models: dict[str, Model] = {}
    tasks = []
    for session in sessions:
        model_id = session.files.config.model
        # Once OpenAI's provider has batched a request, it batches all. A run must be able to send one directly.
        if config.batch or model_id not in models:
            models[model_id] = _create_model(model_id, base_url)
        tasks.append(_create_session_task(session, models[model_id], budget, is_batch=bool(config.batch)))
    logs: list[EvalLog] = []
    with _defer_garbage_collection(), suppress(KeyboardInterrupt):
        logs = inspect_ai.eval(
            tasks,
            model=None,
            log_dir=str(sessions[0].files.output_directory / "logs"),
            # The release already has the media, which would take gigabytes in a full run's log.
            log_images=False,
            # The reply store already has each reply. Inspect's live buffer would write it a second time.
            log_realtime=False,
            # Failing the task would cancel requests that are in flight, and billed. RequestMeter stops the others.
            fail_on_error=False,
            max_tasks=len(tasks) if config.batch else 1,
            score=False,
            ctl_server=False,
            display=display,
            **config.model_dump(exclude_none=True, include=TRANSPORT_OPTIONS),
        )
    if len(logs) < len(sessions) or any(log.status == "cancelled" for log in logs):
        return "interrupted"
    errors = {log.eval.task: log.error.message for log in logs if log.error}
    for session in sessions:
        session.first_error = session.first_error or errors.get(str(session.files.name))
    return "max_cost" if budget and budget.is_exhausted else None


def _create_session_task(
    session: InferenceSession, model: Model, budget: Budget | None, *, is_batch: bool
) -> inspect_ai.Task:
    files = session.files
    account = _create_account(session, is_batch=is_batch) if budget else None
    # Requests queue here for the budget, so that a release wakes one of them and not thousands.
    admission_lock = anyio.Lock()

    async def handle_request(request: ModelRequest, state: TaskState, generate: Generate) -> None:
        meter = RequestMeter(session, request, budget if account else None, account)
        has_saved_reply = False
        try:
            async with admission_lock:
                await meter.start_attempt()
            # The budget needs the cost of one request, which as a batch of its own could take a day.
            is_direct = bool(is_batch and account and not account.billed_count)
            with observe_calls(meter):
                reply, entry = await generate_reply(request, state, generate, session.variant, is_direct=is_direct)
            session.save_reply(request, reply, entry)
            has_saved_reply = True
        except RequestSkippedError:
            return
        except Exception as error:
            # Inspect wraps the provider's error in one that shows the request, or only the retry count.
            session.save_failure(request, str(error.__cause__ or error))
            raise
        finally:
            meter.close(has_saved_reply=has_saved_reply)

    return create_task(
        files.release,
        session.variant,
        list(session.pending_requests.values()),
        handle_request,
        selection=files.description.selection,
        name=str(files.name),
        model=model,
        config=GenerateConfig.model_validate(files.config.settings),
    )


def _create_account(session: InferenceSession, *, is_batch: bool) -> Account | None:
    """Return None for a free model, which needs no budget."""
    price = session.price
    if not price or not price.compute_cost(1, 1):
        return None
    account = Account(price, session.files.config.max_tokens, is_batch)
    for _, charge in session.content.charges:
        if charge.is_reported:
            account.observe_cost(charge.compute_cost(price) or 0)
    return account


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
