"""The text of a prompt's Jinja templates, by the names that `{% include %}` takes."""

import re
from pathlib import Path

from sportsd.core.errors import SportsdError
from sportsd.prompts.conditions import Condition

PROMPTS = ("default", "direct", "reasoning")
QUESTION_TEMPLATE = "question.txt"
POSITIONS_TEMPLATE = "positions.txt"

# The templates' text is hashed into the key of each saved reply: an edit makes users pay for every reply again.
_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
_INCLUDE_TAG = re.compile(r"""\{%[-+]?\s*include\s+["']([^"']+)["']\s*[-+]?%\}""")


def load_sources(condition: Condition, protocol: str, media: str) -> dict[str, str]:
    """Return the built-in templates. `default.txt` is the condition's, and `question.txt` the protocol's."""
    sources = {path.name: read_template(path) for path in _TEMPLATE_DIRECTORY.glob("*.txt")}
    question = sources["choice.txt" if protocol == "choice" else QUESTION_TEMPLATE]
    sources[QUESTION_TEMPLATE] = (sources[POSITIONS_TEMPLATE] if condition.has_text else "") + question
    default = sources[f"{'clip' if media == 'clip' else condition.images or 'text'}.txt"]
    if condition.template_path:
        default = read_template(condition.template_path)
    elif condition.images and condition.has_text:
        default = default.replace(QUESTION_TEMPLATE, "text.txt")
    return sources | {"default.txt": default}


def read_template(path: Path) -> str:
    try:
        source = path.read_text(encoding="utf-8")
    except (OSError, UnicodeError) as error:
        raise SportsdError(
            f"Cannot read the prompt {path}: {error}. A prompt is a UTF-8 file, or one of: {', '.join(PROMPTS)}."
        ) from error
    if not source.strip():
        raise SportsdError(f"The prompt {path} is empty.")
    return source


def find_included_names(source: str, sources: dict[str, str]) -> set[str]:
    """Return the names in `sources` that `source` includes, directly or not."""
    names: set[str] = set()
    unread_sources = [source]
    while unread_sources:
        new_names = (set(_INCLUDE_TAG.findall(unread_sources.pop())) & sources.keys()) - names
        names |= new_names
        unread_sources += [sources[name] for name in new_names]
    return names


def expand_includes(source: str, sources: dict[str, str]) -> str:
    """Return `source` with each included template in the position of its tag."""

    def expand_tag(tag: re.Match[str]) -> str:
        other_sources = {name: text for name, text in sources.items() if name != tag[1]}
        return expand_includes(sources[tag[1]], other_sources).removesuffix("\n") if tag[1] in sources else tag[0]

    return _INCLUDE_TAG.sub(expand_tag, source)
