"""What a user of sportsd 0.1.0 stored. fixtures/format_1/write_fixture.py says how it was made."""

import tarfile
from pathlib import Path

ARCHIVE = Path(__file__).with_name("fixtures") / "format_1" / "study.tar.xz"
STORED_DIRECTORY = "/fixture/study"
SERVER_PORT = 18765


def extract_study(parent_directory):
    """Return a directory with release/, my_runs/, sportsd.duckdb and run_output/."""
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(parent_directory)
    return parent_directory / "study"
