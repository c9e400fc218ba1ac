"""Turns an event into a request: the video, the images, then the text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jinja2 import DictLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from sportsd.core.errors import SportsdError
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event
from sportsd.prompts.media import (
    MissingMediaError,
    compute_media_digest,
    get_clip_path,
    get_frame_paths,
    get_map_path,
    subsample_frames,
)

CONDITIONS = ("full", "lastframe", "text")
PROTOCOLS = ("ratings", "choice")
MEDIA_TYPES = ("frames", "clip")

# The templates' text is hashed into the key of each saved reply: an edit makes users pay for every reply again.
_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
_QUESTION_TEMPLATE = "question.txt"


@dataclass(frozen=True)
class ModelRequest:
    event: Event
    text: str
    image_paths: tuple[Path, ...] = ()
    video_path: Path | None = None

    @cached_property
    def hash(self) -> str:
        """A digest of all that the model sees. Raises MissingMediaError if a media file is unusable."""
        media_digests = [compute_media_digest(path) for path in self.image_paths]
        if self.video_path:
            media_digests.append(compute_media_digest(self.video_path, is_video=True))
        return compute_digest([self.text, self.event.actions, media_digests])


class PromptTemplate:
    """A condition's Jinja template, or the user's at `path`. `question.txt` is the question of the `protocol`."""

    def __init__(
        self,
        condition: str = "full",
        *,
        protocol: str = "ratings",
        media: str = "frames",
        max_frames: int | None = None,
        path: Path | None = None,
    ) -> None:
        _validate_options(condition, protocol, media, max_frames)
        self.condition, self.protocol, self.media, self.max_frames = condition, protocol, media, max_frames
        self._path = path or _TEMPLATE_DIRECTORY / f"{'clip' if media == 'clip' else condition}.txt"
        self._question = _read_template("choice.txt" if protocol == "choice" else _QUESTION_TEMPLATE)
        self._positions = _read_template("positions.txt") if condition == "text" else ""
        loader = DictLoader({_QUESTION_TEMPLATE: self._positions + self._question})
        environment = SandboxedEnvironment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
        try:
            self._source = self._path.read_text(encoding="utf-8")
            self._template = environment.from_string(self._source)
        except (OSError, UnicodeError, TemplateError) as error:
            raise SportsdError(f"Cannot read the prompt {self._path}: {error}") from error
        if not self._source.strip():
            raise SportsdError(f"The prompt {self._path} is empty.")

    def compute_hash(self, events: Iterable[Event]) -> str:
        """Return a digest of the templates that apply to a release with these `events`."""
        positions = self._positions if any(event.has_positions for event in events) else ""
        return compute_digest([self._source, {_QUESTION_TEMPLATE: positions + self._question}])

    def create_request(self, event: Event) -> ModelRequest:
        """Reads no media file. Raises MissingMediaError if the warehouse lacks one that the condition shows."""
        image_paths = self._get_image_paths(event)
        video_path = get_clip_path(event) if self.media == "clip" else None
        variables = {**event.template_variables, "n_frames": len(image_paths[:-1])}
        try:
            return ModelRequest(event, self._template.render(variables).strip(), image_paths, video_path)
        except (TemplateError, TypeError) as error:
            raise SportsdError(
                f"Cannot render the prompt {self._path}: {error}. Its variables are: {', '.join(variables)}."
            ) from error

    def create_requests(self, events: Sequence[Event]) -> list[ModelRequest]:
        """Also reads every media file, so that MissingMediaError is raised before the first call."""
        requests, errors = [], []
        for event in events:
            try:
                request = self.create_request(event)
                _ = request.hash
                requests.append(request)
            except MissingMediaError as error:
                errors.append(error)
        if errors:
            raise MissingMediaError(
                f"{len(errors)} of {len(events)} events lack media for the {self.condition} condition. "
                f"For example, {errors[0]}. Download the release's data/ directory, or use the text condition. "
                "For a sample with images, run `sportsd sample DIR --media`."
            )
        return requests

    def _get_image_paths(self, event: Event) -> tuple[Path, ...]:
        if self.condition == "text":
            return ()
        map_path = get_map_path(event)
        if self.media == "clip":
            return (map_path,)
        max_frames = 1 if self.condition == "lastframe" else self.max_frames
        return (*subsample_frames(get_frame_paths(event), max_frames), map_path)


def _read_template(name: str) -> str:
    return (_TEMPLATE_DIRECTORY / name).read_text(encoding="utf-8")


def _validate_options(condition: str, protocol: str, media: str, max_frames: int | None) -> None:
    for name, value, valid_values in (
        ("condition", condition, CONDITIONS),
        ("protocol", protocol, PROTOCOLS),
        ("media type", media, MEDIA_TYPES),
    ):
        if value not in valid_values:
            raise SportsdError(f"There is no {name} {value!r}. Use one of: {', '.join(valid_values)}.")
    if media == "clip" and condition != "full":
        raise SportsdError(f"--media clip needs the full condition, not {condition}.")
    if max_frames is not None and max_frames < 1:
        raise SportsdError(f"--max-frames must be at least 1, not {max_frames}.")
    if max_frames is not None and (condition, media) != ("full", "frames"):
        raise SportsdError("--max-frames applies only to the full condition with --media frames.")
