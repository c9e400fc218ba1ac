"""What `run_model` and `convert_log` return."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from sportsd.inference.cost import Usage
from sportsd.prompts.requests import ModelRequest
from sportsd.warehouse import connect

if TYPE_CHECKING:
    import pyarrow as pa

type StopCause = Literal["interrupted", "max_cost"]


@dataclass(frozen=True)
class RunSummary:
    """One contestant. `usage` and `unanswered_counts` cover every session.

    `pending_count` of the `event_count` selected events still need a request. `session_usage` is the run's share of
    RunResult.usage.
    """

    name: str
    repeat_index: int | None
    event_count: int
    pending_count: int
    reply_count: int
    unanswered_counts: dict[str, int]
    usage: Usage
    response_paths: tuple[Path, ...]
    session_usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True)
class RunResult:
    """`usage` covers this call alone. In a dry run it is an estimate, of sending `pending_requests`."""

    runs: tuple[RunSummary, ...]
    warehouse_path: Path
    usage: Usage = field(default_factory=Usage)
    stop_cause: StopCause | None = None
    first_error: str | None = None
    pending_requests: tuple[ModelRequest, ...] = field(default=(), repr=False)
    example_request: ModelRequest | None = field(default=None, repr=False)

    @property
    def is_complete(self) -> bool:
        return not any(run.pending_count for run in self.runs)

    @property
    def response_paths(self) -> list[Path]:
        return [path for run in self.runs for path in run.response_paths]

    def load_scores(self) -> pa.Table:
        """Return the rows of `sportsd score`: one for each run and split, and for `all`."""
        with connect(self.warehouse_path) as warehouse:
            return warehouse.score_files(self.response_paths)
