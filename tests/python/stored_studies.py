"""What users of earlier versions stored. fixtures/format_<N>/write_fixture.py says how each study was made."""

import tarfile
from pathlib import Path

SERVER_PORT = 18765


def extract_study(parent_directory, format_version=1):
    """Return a directory with release/, my_runs/, sportsd.duckdb and run_output/.

    Format 1 is sportsd 0.1.0. Format 2 is 0.2.0, and adds generated/, generated_runs/ and generated.duckdb.
    """
    with tarfile.open(Path(__file__).with_name("fixtures") / f"format_{format_version}" / "study.tar.xz") as archive:
        archive.extractall(parent_directory)
    return parent_directory / "study"
