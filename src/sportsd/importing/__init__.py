"""Writes response files, from the logs and tables of other tools or from an ensemble of runs."""

from sportsd.importing.ensembles import EnsembleSummary, write_ensemble
from sportsd.importing.importer import ImportedFile, ImportSummary, import_responses

__all__ = ["EnsembleSummary", "ImportSummary", "ImportedFile", "import_responses", "write_ensemble"]
