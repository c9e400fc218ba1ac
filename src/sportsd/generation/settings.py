"""The constants of the method, and the progress callback."""

import os
from collections.abc import Callable

type ProgressCallback = Callable[[str, int, int], None]

# The shot is an option within this many metres of the goal's centre.
SHOT_RANGE = 35
# The number of actions whose xG a value label counts, before it takes the value of the ball's location.
LABEL_HORIZON = 3
# The key is tested against the net xG of this many seconds of play, from the decision on.
REALIZED_SECONDS = 20
FOLD_COUNT = 5
# The size of each of two sets of refits. One selects the stable events, and the other measures that selection.
REFIT_COUNT = 10
DEFAULT_MIN_STABILITY = 1.0
EV_DECIMALS = 6
# Each worker holds a batch of games or a copy of a design matrix, so this bounds memory.
WORKER_COUNT = min(os.process_cpu_count() or 1, 4)


def ignore_progress(stage: str, completed: int, total: int) -> None:
    """The default progress callback."""
