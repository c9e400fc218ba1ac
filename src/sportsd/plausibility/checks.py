"""Reads the `plausibility` mart."""

from dataclasses import dataclass, field

from sportsd.warehouse import Warehouse


@dataclass(frozen=True)
class Check:
    """A check's allowed range, its `values` by subject, and the `failures` among them once it has been validated."""

    name: str
    minimum: float | None
    maximum: float | None
    meaning: str
    likely_cause: str
    values: dict[str, float] = field(default_factory=dict)
    failures: dict[str, float] = field(default_factory=dict)

    @property
    def allowed_range(self) -> str:
        if self.minimum is None or self.maximum is None:
            return f"at most {self.maximum:g}" if self.minimum is None else f"at least {self.minimum:g}"
        return f"{self.minimum:g} to {self.maximum:g}"

    @property
    def description(self) -> str:
        return f"{self.meaning}. Allowed: {self.allowed_range}."

    @property
    def status(self) -> str:
        return "failed" if self.failures else "passed" if self.values else "skipped"


def read_checks(warehouse: Warehouse) -> list[Check]:
    _, rows = warehouse.fetch(
        "select subject, value, check_name, minimum, maximum, meaning, likely_cause from plausibility"
    )
    checks: dict[str, Check] = {}
    for subject, value, name, *definition in rows:
        check = checks.setdefault(name, Check(name, *definition))
        if subject is not None:
            check.values[subject] = value
    return list(checks.values())
