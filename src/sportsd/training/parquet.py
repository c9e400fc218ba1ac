"""Writes examples as Parquet that Hugging Face `datasets` loads with its images decoded."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from sportsd.training.examples import Example

# A row group is held in memory, by this writer and by `datasets`.
_MAX_ROW_GROUP_ROWS = 1000
_MAX_ROW_GROUP_IMAGE_BYTES = 16 * 2**20

# Each column's Arrow type and `datasets` feature. A JSON list is the notation for a list that every version reads.
_STRING_FEATURE = {"dtype": "string", "_type": "Value"}
_STRING = (pa.string(), _STRING_FEATURE)
_MESSAGES = (
    pa.list_(pa.struct({"role": pa.string(), "content": pa.string()})),
    [{"role": _STRING_FEATURE, "content": _STRING_FEATURE}],
)
_IMAGES = (pa.list_(pa.struct({"bytes": pa.binary(), "path": pa.string()})), [{"_type": "Image"}])


def write_examples(path: Path, examples: Iterable[Example], message_columns: Sequence[str], *, has_images: bool) -> int:
    """Return the row count. TRL rejects an `images` column for a text model, so it exists only if `has_images`."""
    columns = {
        **dict.fromkeys(message_columns, _MESSAGES),
        **({"images": _IMAGES} if has_images else {}),
        **dict.fromkeys(("uid", "split"), _STRING),
    }
    features = {name: feature for name, (_, feature) in columns.items()}
    schema = pa.schema(
        {name: arrow_type for name, (arrow_type, _) in columns.items()},
        metadata={"huggingface": json.dumps({"info": {"features": features}})},
    )
    row_count = 0
    with path.open("wb") as file, pq.ParquetWriter(file, schema, write_statistics=["uid", "split"]) as writer:
        for row_group in _group_examples(examples):
            writer.write_table(pa.Table.from_pylist(row_group, schema))
            row_count += len(row_group)
    return row_count


def _group_examples(examples: Iterable[Example]) -> Iterable[list[Example]]:
    row_group, byte_count = [], 0
    for example in examples:
        row_group.append(example)
        byte_count += sum(len(image["bytes"]) for image in example["images"])
        if len(row_group) == _MAX_ROW_GROUP_ROWS or byte_count >= _MAX_ROW_GROUP_IMAGE_BYTES:
            yield row_group
            row_group, byte_count = [], 0
    if row_group:
        yield row_group
