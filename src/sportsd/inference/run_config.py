"""Everything that can change a model's replies, apart from the request itself, and the run's name."""

import re
from dataclasses import MISSING, dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

from sportsd.core.errors import SportsdError
from sportsd.prompts.digest import compute_digest

_MAX_NAME_LENGTH = 150


@dataclass(frozen=True)
class RunConfig:
    """The field names are hashed into the key of each saved reply: never rename one, and give a new one a default."""

    model: str
    servers: list[str]
    condition: str
    prompt_hash: str
    schema: bool
    settings: dict[str, Any]
    protocol: str = "ratings"
    media: str = "frames"
    max_frames: int | None = None
    inputs: str | None = None
    perturb: str = "none"
    examples_hash: str | None = None

    @cached_property
    def hash(self) -> str:
        """Omits a field at its default, so that adding one invalidates no saved reply."""
        values = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        return compute_digest(
            {name: value for name, (value, default) in values.items() if default is MISSING or value != default}
        )

    @property
    def max_tokens(self) -> int | None:
        return self.settings.get("max_tokens")

    def replace_setting(self, name: str, value: object) -> Self:
        settings = self.settings | {name: value}
        return replace(self, settings={name: value for name, value in settings.items() if value is not None})

    def offset_seed(self, repeat_index: int | None) -> Self:
        """Give each repeat its own sampling seed, since equal seeds would give equal replies."""
        if repeat_index is None or "seed" not in self.settings:
            return self
        return self.replace_setting("seed", self.settings["seed"] + repeat_index - 1)


@dataclass(frozen=True)
class RunName:
    """`repeat_index` counts from 1, and is None for a run that is not one of several repeats."""

    experiment: str
    condition: str
    repeat_index: int | None = None

    def __str__(self) -> str:
        model = self.experiment if self.repeat_index is None else f"{self.experiment}-r{self.repeat_index}"
        return model if self.condition == "full" else f"{model}__{self.condition}"


def get_experiment_name(model: str, name: str | None) -> str:
    """Return `name`, which must be safe in a file name, or else the id of `model` made safe."""
    safe_name = re.sub(r"[^A-Za-z0-9._]+", "-", model if name is None else name)
    # A double underscore would be parsed as the start of a condition.
    safe_name = re.sub(r"_+", "_", safe_name).strip("._-")[:_MAX_NAME_LENGTH]
    if not safe_name or name not in (None, safe_name):
        raise SportsdError(
            f"{model if name is None else name!r} cannot name a run. Use letters and digits, with dots or single "
            f"hyphens or underscores between them, such as {safe_name or 'my-model'!r}."
        )
    return safe_name
