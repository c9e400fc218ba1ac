"""Converts regular JSON Lines without building their ratings, which is most of the cost of parsing them."""

import json

import msgspec


class _Record(msgspec.Struct, gc=False):
    uid: str
    q3_ev: msgspec.Raw = msgspec.Raw()
    q1_prob: msgspec.Raw = msgspec.Raw()
    q2_value: msgspec.Raw = msgspec.Raw()


_DECODER = msgspec.json.Decoder(_Record)


def convert_regular_lines(text: str) -> str | None:
    """Keyed JSON, if each line is a record with its own uid and most have a probe. Otherwise None."""
    lines = list(filter(str.strip, text.split("\n")))
    try:
        records = list(map(_DECODER.decode, lines))
    except msgspec.MsgspecError, RecursionError:
        return None
    null_length = len("null")
    probe_count = sum(max(len(item.q3_ev), len(item.q1_prob), len(item.q2_value)) > null_length for item in records)
    if probe_count * 2 <= len(lines) or len({record.uid for record in records}) < len(lines):
        return None
    return "{" + ",".join(f"{json.dumps(item.uid)}:{line}" for item, line in zip(records, lines, strict=True)) + "}"
