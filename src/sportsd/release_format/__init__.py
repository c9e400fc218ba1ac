"""The records of a release in the dataset card's layout, and their writers.

The renderer, `sportsd.release_format.action_map`, needs Pillow and is imported separately.
"""

from sportsd.release_format.layout import (
    GENERATED_MARKER,
    MANIFEST,
    SAMPLE_MARKER,
    get_key_path,
    get_media_directory,
    get_response_path,
)
from sportsd.release_format.records import SHOT, KeyEvent, Option, Scene, round_value
from sportsd.release_format.writers import (
    write_answer_key,
    write_csv,
    write_manifest,
    write_option_features,
    write_positions,
    write_responses,
    write_text,
)

__all__ = [
    "GENERATED_MARKER",
    "MANIFEST",
    "SAMPLE_MARKER",
    "SHOT",
    "KeyEvent",
    "Option",
    "Scene",
    "get_key_path",
    "get_media_directory",
    "get_response_path",
    "round_value",
    "write_answer_key",
    "write_csv",
    "write_manifest",
    "write_option_features",
    "write_positions",
    "write_responses",
    "write_text",
]
