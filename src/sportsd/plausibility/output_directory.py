"""Where Data Docs may be written: a new or empty directory, or one that holds an earlier page."""

from pathlib import Path

from sportsd.core.errors import SportsdError

GENERATOR_TAG = '<meta name="generator" content="sportsd check">'


def validate_output_directory(directory: Path) -> Path:
    """Return the path of the page. Raises SportsdError if `directory` has other content and no earlier page."""
    page = directory / "index.html"
    has_own_page = page.is_file() and not page.is_symlink() and GENERATOR_TAG.encode() in page.read_bytes()[:200]
    if directory.exists() and not has_own_page and (not directory.is_dir() or any(directory.iterdir())):
        raise SportsdError(f"{directory} exists, and sportsd check did not create it. Name another with --docs DIR.")
    return page
