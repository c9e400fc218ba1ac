"""Converts the logs and tables of other tools into response files."""

from sportsd.importing.importer import ImportedFile, import_responses

__all__ = ["ImportedFile", "import_responses"]
