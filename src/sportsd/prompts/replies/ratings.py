"""Parses the object of probes that a reply gives."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from sportsd.prompts.replies.choices import parse_choice
from sportsd.prompts.replies.reasoning import remove_reasoning

PROBES = ("q1_prob", "q2_value", "q3_ev")

_PROBE_NAME = "|".join(PROBES)
# String values are tokens, so that a brace inside one is not counted.
_TOKEN = re.compile(
    rf"""[{{}}] | (?P<probe>{_PROBE_NAME})(?=["'\u201d\u2019]?\s*+:) | :\s*+"(?:[^"\\\n]|\\.)*+"(?=\s*+[,}}])""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGIT_OR_LIST = re.compile(r"(?<![qQ])\d|\[")
_DISJUNCTION = re.compile(r"\W{0,20}or(?: maybe| perhaps)?\W{0,20}", re.IGNORECASE)
_NUMERIC_TEXT = re.compile(r"\s*+[-+\u2212]?[.,]?\d[\d.,]*+(?:[eE][-+]?\d++)?\s*+%?\s*+")
_TYPOGRAPHIC_CHARACTERS = str.maketrans("\u201c\u201d\u2018\u2019\u2212", "\"\"''-")
_NON_JSON_VALUE = re.compile(r":\s*+(?:None|True|False|N/A|(?P<percentage>-?[\d.]++%))")
# json5 is pure Python, and takes about a second for this many characters.
_MAX_JSON5_LENGTH = 30_000


def parse_ratings(
    text: str, actions: Sequence[str] | None = None, *, shot_action: str | None = None
) -> dict[str, Any] | None:
    """Return the probes of the last answer outside reasoning, as strict JSON values, or None if it is unreadable.

    A rating that is repeated or is not a number becomes None. Labels are returned as written, unless `actions` is
    given: then `Option A` becomes `A`, and a reply that rates none of `actions` is unreadable.
    """
    source = _find_last_object(remove_reasoning(text).replace("\\_", "_"))
    if source is None:
        return None
    try:
        fields = _merge_pairs((name.lower(), value) for name, value in _load_object(source).items())
        probes = {name: _normalize_probe(fields.get(name), actions, shot_action) for name in PROBES}
        entry = {name: probe for name, probe in probes.items() if probe}
        # An unpaired surrogate in one reply would make the whole response file unreadable.
        json.dumps(entry, ensure_ascii=False).encode()
    except ValueError, RecursionError:
        return None
    return entry if any(_has_rating(probe, actions) for probe in entry.values()) else None


def _find_last_object(text: str) -> str | None:
    """Return the last object that has a probe as a key, or None if it is unclosed or is only an alternative."""
    open_indices: list[int] = []
    probe_object_index = None
    last_object: slice | None = None
    is_alternative = False
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            open_indices.append(token.start())
        elif token["probe"] and open_indices:
            probe_object_index = open_indices[-1]
        elif token[0] == "}" and open_indices and (start := open_indices.pop()) == probe_object_index:
            probe_object_index = None
            # An object without ratings, such as {"q3_ev": {...}}, only describes the format.
            if _DIGIT_OR_LIST.search(text, start, token.end()):
                is_alternative = bool(last_object and _DISJUNCTION.fullmatch(text, last_object.stop, start))
                last_object = slice(start, token.end())
    return text[last_object] if last_object and probe_object_index is None and not is_alternative else None


def _load_object(source: str) -> dict[str, Any]:
    """Load JSON or JSON5. Unlike a JSON repair library, json5 raises ValueError where it would have to guess."""
    with suppress(ValueError):
        return dict(json.loads(source, object_pairs_hook=_merge_pairs, strict=False))
    if len(source) > _MAX_JSON5_LENGTH:
        raise ValueError(f"The object is not JSON and is longer than {_MAX_JSON5_LENGTH} characters.")
    import json5

    source = _NON_JSON_VALUE.sub(lambda value: f": {json.dumps(value['percentage'])}", source)
    with suppress(ValueError):
        return dict(json5.loads(source, object_pairs_hook=_merge_pairs, strict=False))
    return dict(json5.loads(source.translate(_TYPOGRAPHIC_CHARACTERS), object_pairs_hook=_merge_pairs, strict=False))


def _merge_pairs(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key has the value None, where `dict` would silently keep the last."""
    merged: dict[str, Any] = {}
    for key, value in pairs:
        merged[key] = None if key in merged else value
    return merged


def _normalize_probe(
    probe: object, actions: Sequence[str] | None, shot_action: str | None
) -> dict[str, Any] | list[str] | None:
    """Return a mapping from label to rating, or a list of labels with the best first."""

    def normalize_label(label: str) -> str:
        return (parse_choice(label, actions, shot_action=shot_action) if actions else None) or label

    if isinstance(probe, dict):
        pairs = list(probe.items())
    elif not isinstance(probe, list):
        return None
    elif all(isinstance(item, str) for item in probe):
        return [normalize_label(label) for label in probe]
    else:
        pairs = [pair for item in probe if (pair := _convert_to_pair(item))]
    return _merge_pairs((normalize_label(label), _normalize_rating(rating)) for label, rating in pairs)


def _convert_to_pair(item: object) -> tuple[str, object] | None:
    match item:
        case [str(label), rating]:
            return label, rating
        case {"action": str(label), **fields} | {"option": str(label), **fields}:
            ratings = [value for value in fields.values() if _normalize_rating(value) is not None]
            return label, ratings[0] if len(ratings) == 1 else None
        case dict() if len(item) == 1:
            return next(iter(item.items()))
    return None


def _normalize_rating(rating: object) -> object:
    match rating:
        case bool():
            return None
        case int():
            return rating
        case float() if math.isfinite(rating):
            return rating
        case str() if _NUMERIC_TEXT.fullmatch(rating):
            return rating
    return None


def _has_rating(probe: dict[str, Any] | list[str], actions: Sequence[str] | None) -> bool:
    labels = probe if isinstance(probe, list) else [label for label, rating in probe.items() if rating is not None]
    return any(actions is None or label in actions for label in labels)
