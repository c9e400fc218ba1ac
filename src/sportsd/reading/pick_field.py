"""Finds the field of a file's records that holds the model's pick."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from sportsd.core.probes import PROBES
from sportsd.reading.files import FileFormatError

_PICK_NAMES = "answer|pred|prediction|predicted|choice|pick|guess"
_PICK_NAME = re.compile(rf"(^|_)({_PICK_NAMES})(_id|_idx|_index)?$")
_REPLY_NAME = re.compile(
    rf"(^|_)({_PICK_NAMES}|action|decision|response|resp|reply|replies|output|completion|generation|generated|result"
    r"|text|content|message|conversation|chat|assistant|raw|transcript)s?($|_)"
)
_TRUTH_NAME = re.compile(
    r"(^|_)(label|target|gold|truth|gt|correct|expected|reference|solution|best|optimal|astar|human)s?($|_)"
)
_DESCRIPTIVE_WORDS = "reason|reasoning|rationale|thinking|thought|explanation|justification|why|note|comment|question|"
_DESCRIPTIVE_WORDS += "prompt|input|hint|option"
_DESCRIPTIVE_NAME = re.compile(
    rf"(^|_)(({_DESCRIPTIVE_WORDS})(_text|_content|_message)?"
    r"|error_message|id|time|timestamp|status|type|format|split|condition|game|stratum|category)s?$"
)
_MODEL_NAME = re.compile(r"(^|_)(model|llm|vlm|run|name)$")
_LABEL = re.compile(r"\W*(?:(?:option|pass(?:[ _]to)?(?: teammate)?)[ _]\W*)?(?:[a-z]|sho?ot)\W*", re.IGNORECASE)
_STATED_LABEL = re.compile(r"(?i:answer|choice|pass to)\W{1,6}(is\W+)?([A-Z]|(?i:shoot))\b|\\boxed")
_NOT_TEXT = re.compile(r"\s*(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf|true|false)\s*", re.IGNORECASE)


def has_probe(entry: Any) -> bool:
    return isinstance(entry, dict) and any(entry.get(probe) is not None for probe in PROBES)


def select_pick_field(records: Iterable[Mapping[str, Any]], *, is_table: bool = False) -> str | None:
    """The one field that could be the answer, or None. A table's only column counts whatever it holds.

    Evaluation tools often put the truth in `answer` and the reply beside it, so two candidates raise
    FileFormatError and are never a guess.
    """
    columns: dict[str, list[str]] = defaultdict(list)
    for record in records:
        for name, value in record.items():
            if name.lower() not in ("uid", "unanswered", *PROBES):
                columns[name] += [] if value is None else [value if isinstance(value, str) else json.dumps(value)]
    columns = {name: texts for name, texts in columns.items() if _may_hold_answers(_split_words(name), texts)}
    if len(columns) == 1:
        [(name, texts)] = columns.items()
        return name if is_table or _is_text(texts) else None
    candidates = sorted(name for name, texts in columns.items() if _is_candidate(_split_words(name), texts))
    if len(candidates) > 1:
        raise FileFormatError(
            f"has more than one field that could be the model's answer: {', '.join(candidates)}. "
            "Name the right one with `sportsd import --answer-field`."
        )
    if candidates and _TRUTH_NAME.search(_split_words(candidates[0])):
        raise FileFormatError(
            f"has no field named answer, and {candidates[0]} could be the truth. "
            "Name the model's answer with `sportsd import --answer-field`."
        )
    return next(iter(candidates), None)


def _split_words(name: str) -> str:
    return re.sub(r"\W+", "_", re.sub("([a-z])([A-Z])", r"\1_\2", name).lower())


def _may_hold_answers(words: str, texts: list[str]) -> bool:
    if _MODEL_NAME.search(words):
        # It usually names the model, which takes one value. Replies are labels or sentences that differ.
        if len(set(texts)) == 1:
            return _holds_labels(texts) and not texts[0].islower()
        return _holds_labels(texts) or (words != "name" and any(" " in text for text in texts))
    return bool(texts or re.search(_PICK_NAMES, words))


def _is_candidate(words: str, texts: list[str]) -> bool:
    # A prediction that is an index, or is empty throughout, still makes `answer` doubtful.
    if _PICK_NAME.search(words) or _MODEL_NAME.search(words):
        return True
    if _DESCRIPTIVE_NAME.search(words):
        return words.endswith("option") and _holds_labels(texts)
    return _holds_labels(texts) or bool(_is_text(texts) and _REPLY_NAME.search(words))


def _is_text(texts: list[str]) -> bool:
    return sum(not _NOT_TEXT.fullmatch(text) for text in texts) * 2 > len(texts)


def _holds_labels(texts: list[str]) -> bool:
    label_count = sum(bool(_LABEL.fullmatch(text[:40]) or _STATED_LABEL.search(text)) for text in texts)
    return label_count * 2 >= len(texts) > 0
