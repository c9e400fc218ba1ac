"""Splits keyed JSON into its entries, several times faster than DuckDB, which parses a file once for each list."""

import operator
import unicodedata
from functools import cache
from typing import Any, NamedTuple

import msgspec

_ABSENT = msgspec.Raw()
_SEPARATOR = "\0"


class Document(NamedTuple):
    """Keyed JSON, either whole in `content`, or as its uids and their entries, each joined by NUL characters.

    The uids of `uid_list` are distinct and composed, and hold no spaces.
    """

    content: str | None = None
    uid_list: str | None = None
    entry_list: str | None = None


class _Uid(str):
    """Hashed by identity, so that a decoded dict keeps every entry of a repeated uid."""

    __slots__ = ()
    __hash__ = object.__hash__


_ENTRY_DECODER = msgspec.json.Decoder(dict[_Uid, msgspec.Raw], dec_hook=operator.call)


def split_entries(content: str, only_probe: str | None = None) -> Document:
    """Drops the fields other than `only_probe` if most entries have it, since it is then the one that is scored.

    `content` stays whole wherever splitting could change the result, and staging then reads or rejects it.
    """
    try:
        entries = (only_probe and _decode_probe(content, only_probe)) or _ENTRY_DECODER.decode(content)
        uid_list = _SEPARATOR.join(entries)
    except msgspec.MsgspecError, RecursionError:
        # DuckDB also reads NaN, and any depth of nesting.
        return Document(content)
    is_normalized = unicodedata.is_normalized("NFC", uid_list) and "".join(uid_list.split()) == uid_list
    uids = uid_list.split(_SEPARATOR)
    if not (is_normalized and len(entries) == len(uids) == len(set(uids))):
        return Document(content)
    return Document(None, uid_list, _SEPARATOR.encode().join(entries.values()).decode())


def _decode_probe(content: str, probe: str) -> dict[_Uid, Any]:
    """Empty unless every entry is an object, most have `probe`, and none repeats it."""
    try:
        entries = _create_decoder(probe).decode(content)
    except msgspec.ValidationError:
        return {}
    probe_count = sum(len(entry.probe) > len("null") for entry in entries.values())
    if not len(entries) < probe_count * 2 == content.count(f'"{probe}"') * 2:
        return {}
    return dict(zip(entries, map(msgspec.json.encode, entries.values()), strict=True))


@cache
def _create_decoder(probe: str) -> msgspec.json.Decoder[dict[_Uid, Any]]:
    fields = [(name, msgspec.Raw, _ABSENT) for name in ("probe", "unanswered")]
    entry_type = msgspec.defstruct("Entry", fields, rename={"probe": probe}, omit_defaults=True, gc=False)
    return msgspec.json.Decoder(dict[_Uid, entry_type], dec_hook=operator.call)  # type: ignore[valid-type]
