"""Turns an event into a request: the video, the images, then the text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from jinja2 import DictLoader, StrictUndefined, TemplateError, TemplateNotFound
from jinja2.sandbox import SandboxedEnvironment

from sportsd.core.errors import SportsdError
from sportsd.core.paths import StrPath
from sportsd.prompts.conditions import parse_condition
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event
from sportsd.prompts.media import compute_media_digest, get_clip_path, get_frame_paths, get_map_path, subsample_frames
from sportsd.prompts.sources import (
    POSITIONS_TEMPLATE,
    PROMPTS,
    QUESTION_TEMPLATE,
    expand_includes,
    find_included_names,
    load_sources,
    read_template,
)

PROTOCOLS = ("ratings", "choice")
MEDIA_TYPES = ("frames", "clip")


class Example(NamedTuple):
    """A few-shot example: a request, and the reply that is shown after it."""

    request: ModelRequest
    answer: str


@dataclass(frozen=True)
class ModelRequest:
    event: Event
    text: str
    image_paths: tuple[Path, ...] = ()
    video_path: Path | None = None
    examples: tuple[Example, ...] = ()

    @cached_property
    def hash(self) -> str:
        """A digest of all that the model sees. Raises MissingMediaError if a media file is unusable."""
        media_digests = [compute_media_digest(path) for path in self.image_paths]
        if self.video_path:
            media_digests.append(compute_media_digest(self.video_path, is_video=True))
        example_digests = [[request.hash, answer] for request, answer in self.examples]
        return compute_digest([self.text, self.event.actions, media_digests, *example_digests])

    @property
    def turns(self) -> list[ModelRequest]:
        """The requests of the examples, then this one."""
        return [*(example.request for example in self.examples), self]


class PromptTemplate:
    """The Jinja template of `prompt`, which is a file or a name in PROMPTS, under one condition and protocol."""

    def __init__(
        self,
        condition: str = "full",
        *,
        protocol: str = "ratings",
        media: str = "frames",
        max_frames: int | None = None,
        prompt: StrPath | None = None,
    ) -> None:
        self.definition = parse_condition(condition)
        self.condition = self.definition.name
        self.protocol, self.media, self.max_frames = protocol, media, max_frames
        self._validate_options()
        self._sources = load_sources(self.definition, protocol, media)
        path = Path(prompt or "default").expanduser()
        self.is_built_in = not prompt or (str(path) in PROMPTS and not path.is_file())
        self.name = path.stem
        self._location = (self.is_built_in and self.definition.template_path) or path
        self._source = self._sources[f"{path}.txt"] if self.is_built_in else read_template(path)
        self._included_names = find_included_names(self._source, self._sources)
        loader = DictLoader(self._sources)
        environment = SandboxedEnvironment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
        try:
            self._template = environment.from_string(self._source)
        except TemplateError as error:
            raise SportsdError(f"Cannot read the prompt {self._location}: {error}") from error

    @property
    def has_images(self) -> bool:
        return self.definition.images is not None

    @property
    def allows_schema(self) -> bool:
        """Structured output would suppress the reasoning that a prompt requests."""
        requests_reasoning = "reasoning.txt" in self._included_names or (self.is_built_in and self.name == "reasoning")
        return self.protocol == "ratings" and not requests_reasoning

    @property
    def text(self) -> str:
        """The template with its includes expanded."""
        return expand_includes(self._source, self._sources)

    def compute_hash(self, events: Iterable[Event]) -> str:
        """Return a digest of the templates that apply to a release with these `events`."""
        sources = {name: self._sources[name] for name in (QUESTION_TEMPLATE, *self._included_names)}
        if not any(event.has_positions for event in events):
            sources[QUESTION_TEMPLATE] = sources[QUESTION_TEMPLATE].removeprefix(self._sources[POSITIONS_TEMPLATE])
        return compute_digest([self._source, sources])

    def create_request(self, event: Event) -> ModelRequest:
        """Reads no media file. Raises MissingMediaError if the warehouse lacks one that the condition shows."""
        image_paths = self._get_image_paths(event)
        video_path = get_clip_path(event) if self.media == "clip" else None
        variables = {**event.template_variables, "n_frames": len(image_paths[:-1])}
        try:
            return ModelRequest(event, self._template.render(variables).strip(), image_paths, video_path)
        except TemplateNotFound as error:
            raise SportsdError(
                f"The prompt {self._location} includes {error.name!r}. "
                f"It can include only: {', '.join(sorted(self._sources))}."
            ) from error
        except RecursionError:
            raise SportsdError(f"The prompt {self._location} includes itself.") from None
        except (TemplateError, TypeError) as error:
            raise SportsdError(
                f"Cannot render the prompt {self._location}: {error}. Its variables are: {', '.join(variables)}."
            ) from error

    def _get_image_paths(self, event: Event) -> tuple[Path, ...]:
        if not self.has_images:
            return ()
        map_path = get_map_path(event)
        if self.media == "clip" or self.definition.images == "maponly":
            return (map_path,)
        max_frames = 1 if self.definition.images == "lastframe" else self.max_frames
        return (*subsample_frames(get_frame_paths(event), max_frames), map_path)

    def _validate_options(self) -> None:
        for name, value, valid_values in (
            ("protocol", self.protocol, PROTOCOLS),
            ("media type", self.media, MEDIA_TYPES),
        ):
            if value not in valid_values:
                raise SportsdError(f"There is no {name} {value!r}. Use one of: {', '.join(valid_values)}.")
        if self.media == "clip" and self.definition.images != "full":
            raise SportsdError(f"--media clip needs the full condition, not {self.condition}.")
        if self.max_frames is not None and self.max_frames < 1:
            raise SportsdError(f"--max-frames must be at least 1, not {self.max_frames}.")
        if self.max_frames is not None and (self.definition.images, self.media) != ("full", "frames"):
            raise SportsdError("--max-frames applies only to the full condition with --media frames.")
