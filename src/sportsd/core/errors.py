"""The exceptions that sportsd raises for an error that the user can correct."""

from collections.abc import Sequence


class SportsdError(Exception):
    """Invalid input or a rejected action. The message names the cause and the remedy."""


class OutdatedWarehouseError(SportsdError):
    """The warehouse has an older stored format, which lacks what was requested. `sportsd build` upgrades it."""


class BuildError(SportsdError):
    """A build published nothing. `causes` has one message per failed test, model or precondition."""

    def __init__(self, message: str, causes: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.causes = list(causes)
