"""The paths of a release's files."""

from pathlib import Path
from typing import Literal

type KeyTable = Literal["ground_truth", "options", "option_features", "positions", "stability"]

SAMPLE_MARKER = "SYNTHETIC.txt"
GENERATED_MARKER = "GENERATED.txt"
MANIFEST = "manifest.csv"
MAP_NAME = "anon_map.png"


def get_key_path(release: Path, split: str, table: KeyTable) -> Path:
    return release / "answer_key" / f"{split}_{table}.csv"


def get_response_path(release: Path, split: str, model: str, condition: str = "full") -> Path:
    suffix = "" if condition == "full" else f"__{condition}"
    return release / "responses" / split / f"responses_{model}{suffix}.json"


def get_media_directory(release: Path, split: str, uid: str) -> Path:
    return release / "data" / split / uid
