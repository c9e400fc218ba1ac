"""The Inspect AI task: one sample and one call for each event."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageUser,
    Content,
    ContentImage,
    ContentText,
    ContentVideo,
    GenerateConfig,
    GenerateConfigArgs,
    get_model,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver

from sportsd.inference.model_output import create_ratings_schema, read_reply
from sportsd.inference.provider_calls import intercept_calls
from sportsd.inference.providers import validate_media_support
from sportsd.inference.release import Release
from sportsd.inference.replies import Entry, FailedRequestError, Reply, create_entry
from sportsd.inference.scorer import load_temporary_release, warehouse_scorer
from sportsd.inference.selection import Selection, select_release_events
from sportsd.inference.variant import Variant
from sportsd.prompts.requests import ModelRequest, PromptTemplate

type RequestHandler = Callable[[ModelRequest, TaskState, Generate], Awaitable[object]]


@task
def decisions(
    release: str | None = None,
    condition: str = "full",
    prompt: str | None = None,
    split: str | None = None,
    limit: int | None = None,
    seed: int = 0,
    schema: bool = True,
    protocol: str = "ratings",
    media: str = "frames",
    max_frames: int | None = None,
    probe: str = "q3_ev",
    perturb: str = "none",
    where: str | None = None,
    subset: str | None = None,
) -> Task:
    """Rate, or choose among, the player's options in each event of a SportsD release.

    This is what `inspect eval sportsd/decisions` runs. The arguments mean what those of `sportsd run` do.
    `probe` is the probe that is scored under the ratings protocol.
    """
    template = PromptTemplate(condition, protocol=protocol, media=media, max_frames=max_frames, prompt=prompt)
    scorer = warehouse_scorer(release, "choice" if protocol == "choice" else probe, perturb or "none")
    loaded_release = load_temporary_release(release)
    events, selection = select_release_events(
        loaded_release, splits=[split] if split else [], where=where, subset=subset, limit=limit, seed=seed
    )
    variant = Variant(template, loaded_release.warehouse_path.parent / "stimuli", perturb or "none", (), schema)

    async def handle_request(request: ModelRequest, state: TaskState, generate: Generate) -> None:
        validate_media_support(str(state.model), template)
        await generate_reply(request, state, generate, variant)

    return create_task(
        loaded_release,
        variant,
        variant.create_requests(events),
        handle_request,
        selection=selection,
        scorer=scorer,
        config=GenerateConfig(cache_prompt=False),
    )


def create_task(
    release: Release,
    variant: Variant,
    requests: Sequence[ModelRequest],
    handle_request: RequestHandler,
    *,
    selection: Selection,
    **task_options: Any,
) -> Task:
    requests_by_id = {str(request.event.id): request for request in requests}

    # Defined here so that Inspect, which logs a solver's arguments, has none to log.
    @solver
    def request_decision() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            await handle_request(requests_by_id[str(state.sample_id)], state, generate)
            return state

        return solve

    return Task(
        dataset=[_create_sample(request) for request in requests],
        solver=request_decision(),
        metadata={
            "release": str(release.info.directory),
            "release_notice": release.info.notice,
            "key_hash": release.info.key_hash,
            "prompt_text": variant.template.text,
            "selection": asdict(selection),
            **variant.attributes,
            **variant.get_config_fields(release),
        },
        **task_options,
    )


async def generate_reply(
    request: ModelRequest, state: TaskState, generate: Generate, variant: Variant, *, is_direct: bool = False
) -> tuple[Reply, Entry]:
    """Call the model, outside any batch if `is_direct`.

    Raises FailedRequestError, or the provider's error, unless the model replied.
    """
    intercept_calls(get_model().api)
    options = GenerateConfigArgs(batch=False) if is_direct else GenerateConfigArgs()
    options["response_schema"] = create_ratings_schema(request.event.actions) if variant.uses_schema else None
    reply = read_reply((await generate(state, **options)).output)
    entry = create_entry(reply, request.event, variant.template.protocol)
    if entry is None:
        raise FailedRequestError(f"The provider ended the reply before any answer: {reply.text[-200:]!r}")
    return reply, entry


def _create_sample(request: ModelRequest) -> Sample:
    """Only `input` reaches the model, and Inspect first replaces each path with the file's bytes."""
    messages: list[ChatMessage] = []
    for example in request.examples:
        messages += [_create_message(example.request), ChatMessageAssistant(content=example.answer)]
    return Sample(
        id=str(request.event.id),
        input=[*messages, _create_message(request)],
        metadata={**request.event.id._asdict(), "actions": request.event.actions},
    )


def _create_message(request: ModelRequest) -> ChatMessageUser:
    content: list[Content] = [ContentImage(image=str(path)) for path in request.image_paths]
    if request.video_path:
        content.insert(0, ContentVideo(video=str(request.video_path), format="mp4"))
    return ChatMessageUser(content=[*content, ContentText(text=request.text)])
