"""Parses the object of probes that a reply gives."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from sportsd.core.probes import PROBES
from sportsd.prompts.replies.choices import parse_choice
from sportsd.prompts.replies.patterns import CORRECTION
from sportsd.prompts.replies.reasoning import get_final_text

_PROBE_NAME = "|".join(PROBES)
# String values are tokens, so that a brace inside one is not counted.
_TOKEN = re.compile(
    rf"""[{{}}] | (?P<probe>{_PROBE_NAME})(?=["'\u201d\u2019]?\s*+:) | :\s*+"(?:[^"\\\n]|\\.)*+"(?=\s*+[,}}])""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGIT_OR_LIST = re.compile(r"(?<![qQ])\d|\[")
# Between two objects: the second is a sibling in a list or an object, an alternative or an example.
_ALTERNATIVE = re.compile(
    r"""\A[\s\]}]*,\s*(?:["']\w+["']\s*:[\s\[]*)?\Z|\bor(?: maybe| perhaps)?\W{0,20}\Z"""
    r"|\b(?:alternativ|example|if\b|otherwise|fallback|question\b)",
    re.IGNORECASE,
)
_NUMBER_IN_LABEL = re.compile(r"[:=(]\s*-?\d|\.\d|\d%")
_RATED_LABEL = re.compile(r"\s*(?P<label>[^\d:=(]{1,40}?)\s*(?:[:=(]|\s-\s|\s)\s*(?P<rating>[-+]?[\d.]+%?)\)?\s*")
_NUMERIC_TEXT = re.compile(r"\s*+[-+\u2212]?[.,]?\d[\d.,]*+(?:[eE][-+]?\d++)?\s*+%?\s*+")
_TYPOGRAPHIC_CHARACTERS = str.maketrans("\u201c\u201d\u2018\u2019\u2212", "\"\"''-")
_NON_JSON_VALUE = re.compile(r":\s*+(?:None|True|False|N/A|(?P<percentage>-?[\d.]++%))")
# How far from a probe's name its first rating is sought, which keeps the time linear.
_RATING_DISTANCE = 200
# json5 is pure Python, and takes about a second for this many characters.
_MAX_JSON5_LENGTH = 30_000


def parse_ratings(
    text: str, actions: Sequence[str] | None = None, *, shot_action: str | None = None
) -> dict[str, Any] | None:
    """Return the probes of the last answer outside reasoning, as strict JSON values, or None if it is unreadable.

    A rating that is repeated or is not a number becomes None. Labels are returned as written, unless `actions` is
    given: then `Option A` becomes `A`, and a reply that rates none of `actions` is unreadable.
    """
    source = _find_last_object(get_final_text(text).replace("\\_", "_"))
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
    """Return the last object that has a probe as a key, or None if it is unclosed, an alternative or withdrawn."""
    open_indices: list[int] = []
    probe_indices: dict[int, int] = {}
    last_object: slice | None = None
    is_unclosed = is_alternative = False
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            open_indices.append(token.start())
        elif token["probe"] and open_indices:
            probe_indices[open_indices[-1]] = token.end()
            is_unclosed = True
        elif token[0] == "}" and open_indices and (start := open_indices.pop()) in probe_indices:
            is_unclosed = False
            # An object without ratings, such as {"q3_ev": {...}}, only describes the format.
            index = probe_indices[start]
            if _DIGIT_OR_LIST.search(
                text, max(start, index - _RATING_DISTANCE), min(token.end(), index + _RATING_DISTANCE)
            ):
                is_alternative = bool(last_object and _ALTERNATIVE.search(text[last_object.stop : start]))
                last_object = slice(start, token.end())
    if not last_object or is_unclosed or is_alternative or CORRECTION.search("\n" + text[last_object.stop :].lower()):
        return None
    return text[last_object]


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
        if not actions or label in actions:
            return label
        return parse_choice(f"ANSWER: {label}", actions, shot_action=shot_action) or label

    if isinstance(probe, dict):
        pairs = list(probe.items())
    elif not isinstance(probe, list):
        return None
    elif len(pairs := [pair for item in probe if (pair := _convert_to_pair(item))]) < len(probe):
        # Scoring skips an unknown label, so a list with an unreadable item could give the wrong one first place.
        labels = [
            normalize_label(item) for item in probe if isinstance(item, str) and not _NUMBER_IN_LABEL.search(item)
        ]
        has_only_labels = not actions or all(label in actions or label.isalnum() for label in labels)
        return labels if has_only_labels and len(labels) == len(probe) else None
    return _merge_pairs((normalize_label(label), _normalize_rating(rating)) for label, rating in pairs)


def _convert_to_pair(item: object) -> tuple[str, object] | None:
    match item:
        case [str(label), rating]:
            return label, rating
        case str() if (rated := _RATED_LABEL.fullmatch(item)) and _NUMBER_IN_LABEL.search(item):
            return rated["label"], rated["rating"]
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
