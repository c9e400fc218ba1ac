"""The record that `sportsd run` writes beside a response file, in the current stored format."""

import json
from functools import cache
from pathlib import Path

from sportsd.reading.files import decode_text, get_stat_signature, read_bytes

# Formats 1 and 2 record only a hash of the whole key, and keep that key in <output directory>/.keys/.
# This computes int_stimulus_hashes from it.
_STIMULUS_HASHES_QUERY = """
    select uid, left(md5(to_json([labels, [human_action]])), 8) || coalesce(left(md5(layout), 8), '')
    from events
    inner join (
        select split, uid, list_sort(list(if(action_type = 'shot', 'SHOOT', upper(action)))) as labels
        from options group by all
    ) using (split, uid)
    left join (
        select split, uid, to_json(list_sort(list((upper(action), round(pitch_x), round(pitch_y))))) as layout
        from positions where action is not null group by all
    ) using (split, uid)
    where split = ?
"""


def read_run_record(path: Path) -> str:
    """The record as JSON text, with `stimulus_hashes` if they can be known. Raises FileFormatError and OSError."""
    text = decode_text(read_bytes(path))
    if '"stimulus_hashes"' in text:
        return text
    try:
        record = json.loads(text)
        key_hash = str(record["release_key_hash"])
    except ValueError, RecursionError, LookupError, TypeError:
        return text
    for key_path in sorted(path.absolute().parents[1].glob(".keys/*.duckdb")):
        if fields := _describe_stored_key(
            key_path, get_stat_signature(key_path), key_hash, path.absolute().parent.name
        ):
            return json.dumps(record | fields)
    return text


@cache
def _describe_stored_key(path: Path, stat_signature: str, key_hash: str, split: str) -> dict[str, object]:
    """The record's missing fields, or nothing unless the warehouse at `path` holds the key with `key_hash`."""
    import _duckdb as duckdb

    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
            connection.execute(
                "create table positions (split text, uid text, action text, pitch_x double, pitch_y double);"
                f"attach '{str(path).replace("'", "''")}' as stored_key (read_only);"
                # Format 1 has no positions, and so reads the empty table.
                "set search_path = 'stored_key.main,memory.main'"
            )
            for (directory,) in connection.execute(
                "select folder from release where key_hash = ?", [key_hash]
            ).fetchall():
                hashes = dict(connection.execute(_STIMULUS_HASHES_QUERY, [split]).fetchall())
                return {"release_directory": directory, "stimulus_hashes": hashes}
    except duckdb.Error:
        pass
    return {}
