"""Takes the probes out of a regular response file in one pass, where DuckDB would parse it three times."""

import operator
import unicodedata
from contextlib import suppress
from functools import cache
from itertools import compress, repeat
from typing import Any, NamedTuple

import msgspec

from sportsd.core.probes import PROBES
from sportsd.reading.documents import convert_to_keyed_json

# Equal to a stated null, but not identical.
_ABSENT = msgspec.Raw(b"null")
_SEPARATOR = "\0"


class Document(NamedTuple):
    """Entries for staging: keyed JSON in `content`, or else their uids and each probe's JSON, joined by NUL.

    The uids of `uid_list` are distinct and composed, and hold no spaces.
    """

    content: str | None = None
    uid_list: str | None = None
    q1_prob_list: str | None = None
    q2_value_list: str | None = None
    q3_ev_list: str | None = None


class _Uid(str):
    """Hashed by identity, so that a decoded dict keeps every entry of a repeated uid."""

    __slots__ = ()
    __hash__ = object.__hash__


def split_documents(text: str, file_name: str, only_probe: str | None = None) -> list[Document]:
    """A response file of any layout. Raises FileFormatError.

    If most entries have `only_probe`, it is the one that is scored, and those entries lose their other probes.
    A file stays whole wherever splitting could change the result, and staging then reads or rejects it.
    """
    # DuckDB also reads NaN, and any depth of nesting.
    with suppress(msgspec.MsgspecError, RecursionError):
        for probes in [(only_probe,), PROBES] if only_probe in PROBES else [PROBES]:
            if documents := _split_regular_text(text, probes):
                return documents
    return [Document(convert_to_keyed_json(text, file_name))]


def _split_regular_text(text: str, probes: tuple[str, ...]) -> list[Document]:
    """Empty unless the uids are distinct and normalised, most entries have a probe, and none repeats one."""
    keys, entries = _decode_entries(text, _define_entry(probes))
    uid_list = _SEPARATOR.join(keys or map(operator.attrgetter("uid"), entries))
    uids = uid_list.split(_SEPARATOR)
    is_normalized = unicodedata.is_normalized("NFC", uid_list) and uid_list.split() == [uid_list] and all(uids)
    if not (is_normalized and len(entries) == len(uids) == len(set(uids))):
        return []
    columns = {probe: list(map(operator.attrgetter(probe), entries)) for probe in probes}
    for probe, values in columns.items():
        if text.count(f'"{probe}"') != sum(map(operator.is_not, values, repeat(_ABSENT))):
            return []

    has_probe = list(map(((_ABSENT,) * len(probes)).__ne__, zip(*columns.values(), strict=True)))
    if sum(has_probe) * 2 <= len(entries):
        return []
    lists = {f"{probe}_list": b"\0".join(compress(values, has_probe)).decode() for probe, values in columns.items()}
    documents = [Document(uid_list=_SEPARATOR.join(compress(uids, has_probe)), **lists)]
    if not all(has_probe):
        sources = zip(uids, _decode_entries(text, msgspec.Raw)[1], strict=True)
        documents.append(Document(msgspec.json.encode(dict(compress(sources, map(operator.not_, has_probe)))).decode()))
    return documents


def _decode_entries(text: str, entry_type: Any) -> tuple[list[str], list[Any]]:
    """The keys and values of keyed JSON, or else no keys and the records of JSON Lines."""
    keyed_decoder, line_decoder = _create_decoders(entry_type)
    try:
        entries = keyed_decoder.decode(text)
    except msgspec.DecodeError:
        return [], line_decoder.decode_lines(text)
    return list(entries), list(entries.values())


@cache
def _define_entry(probes: tuple[str, ...]) -> Any:
    return msgspec.defstruct(
        "Entry", [("uid", str, ""), *((probe, msgspec.Raw, _ABSENT) for probe in probes)], gc=False
    )


@cache
def _create_decoders(entry_type: Any) -> tuple[msgspec.json.Decoder[Any], msgspec.json.Decoder[Any]]:
    return msgspec.json.Decoder(dict[_Uid, entry_type], dec_hook=operator.call), msgspec.json.Decoder(entry_type)
