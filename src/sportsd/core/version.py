"""The package version, and the version of the stored format."""

__version__ = "0.3.0"

# Increment it when the Python package starts to need a mart, column or function that earlier warehouses lack.
FORMAT_VERSION = 3
