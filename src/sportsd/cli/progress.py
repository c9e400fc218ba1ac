"""Progress on stderr: a bar on a terminal, and one line elsewhere."""

import sys
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress


class ProgressDisplay:
    """It starts at the first update, so a command with nothing to do prints nothing and never imports rich."""

    def __init__(self, description: str) -> None:
        self._description = description
        self._is_started = False
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def update(self, completed: int, total: int) -> None:
        """A `total` of 0 means that it is not known yet."""
        if not self._is_started:
            self._start()
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=completed, total=total or None)

    def print_message(self, message: str) -> None:
        if self._bar:
            self._bar.console.out(message, highlight=False)
        else:
            print(message, file=sys.stderr)

    def _start(self) -> None:
        self._is_started = True
        if not sys.stderr.isatty():
            print(f"{self._description}...", file=sys.stderr)
            return
        from rich.console import Console
        from rich.progress import Progress

        self._bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty())
        self._bar.add_task(self._description, total=None)
        self._bar.start()
