"""A file that lists events."""

import re
import unicodedata
from pathlib import Path

from sportsd.reading.files import FileFormatError, decode_text, read_bytes
from sportsd.reading.tables import read_table

_UID_HEADER = re.compile(r'(?:^|[\t;,|])[" ]*uid[" ]*(?:[\t;,|]|\r?$)', re.IGNORECASE | re.MULTILINE)


def read_subset(path: Path) -> list[tuple[str | None, str]]:
    """The distinct (split, uid) of a file with one uid to a line, or of a table with a `uid` column.

    The split is None unless the table has a `split` column. Raises FileFormatError.
    """
    if not path.is_file():
        raise FileFormatError("does not exist, so it cannot be the subset file.")
    text = decode_text(read_bytes(path)).replace("\r\n", "\n").replace("\r", "\n")
    if _UID_HEADER.search(text):
        events = [(record.get("split"), record["uid"]) for record in read_table(text).to_records()]
    else:
        lines = (unicodedata.normalize("NFC", line.strip()) for line in text.split("\n"))
        events = [(None, re.sub(r'^"(.*)"$', r"\1", line)) for line in lines]
    if not (events := [event for event in dict.fromkeys(events) if event[1]]):
        raise FileFormatError("lists no uid.")
    return events
