"""Converts the logs and tables of other tools into response files."""

from sportsd.importing.importer import ImportedFile, ImportSummary, import_responses

__all__ = ["ImportSummary", "ImportedFile", "import_responses"]
