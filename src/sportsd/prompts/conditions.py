"""A condition: which of an event's media and text a model is shown."""

import re
from dataclasses import dataclass
from pathlib import Path

from sportsd.core.errors import SportsdError

CONDITIONS = ("full", "lastframe", "maponly", "text")

# A double underscore would be parsed as the start of another condition.
_DECLARATION = re.compile(r"(?P<name>[a-z][a-z0-9]*(?:[_-][a-z0-9]+)*)=(?P<inputs>[^:]+)(?::(?P<path>.+))?")


@dataclass(frozen=True)
class Condition:
    """`images` is the built-in condition whose media it shows, and `has_text` adds the text of `text`."""

    name: str
    images: str | None
    has_text: bool
    template_path: Path | None = None

    @property
    def inputs(self) -> str:
        return "+".join(filter(None, (self.images, "text" if self.has_text else None)))


def parse_condition(text: str) -> Condition:
    """Parse the name of a built-in condition, or a declaration of the form NAME=INPUTS[:FILE]."""
    if text in CONDITIONS:
        return Condition(text, None if text == "text" else text, has_text=text == "text")
    declaration = _DECLARATION.fullmatch(text)
    if not declaration:
        raise SportsdError(
            f"There is no condition {text!r}. Use one of: {', '.join(CONDITIONS)}. To declare your own, give "
            "NAME=INPUTS[:FILE] with a lower-case NAME, such as both=maponly+text or terse=full:terse.txt."
        )
    name, inputs = declaration["name"], declaration["inputs"].split("+")
    if name in CONDITIONS:
        raise SportsdError(f"The condition {name} is built in. Give {text!r} another name.")
    images = [item for item in inputs if item != "text"]
    if len(images) > 1 or not set(inputs) <= set(CONDITIONS):
        raise SportsdError(
            f"The condition {name} has the inputs {declaration['inputs']!r}. "
            f"Use one of {', '.join(CONDITIONS)}, or one with images followed by +text."
        )
    path = Path(declaration["path"]).expanduser() if declaration["path"] else None
    return Condition(name, images[0] if images else None, "text" in inputs, path)
