"""Position the teammates' labels on an action map so that none covers a marker or another label. Units are pixels."""

import cmath
import math
from collections.abc import Mapping, Sequence

MARKER_RADIUS = 7
ACTOR_RADIUS = 9
LABEL_RADIUS = 12
_MARKER_CLEARANCE = LABEL_RADIUS + ACTOR_RADIUS + 1
_LABEL_CLEARANCE = 2 * LABEL_RADIUS + 3
# Candidate offsets from a marker: the nearest ring first, and within a ring the direction closest to straight up.
_OFFSETS = [
    cmath.rect(distance, math.radians(degrees - 90))
    for distance in range(_MARKER_CLEARANCE + 1, 200, 10)
    for degrees in sorted(range(-180, 180, 20), key=abs)
]


def compute_label_centres(
    labelled: Mapping[str, complex], unlabelled: Sequence[complex], top_left: complex, bottom_right: complex
) -> dict[str, complex]:
    """The centre of each label, within the given rectangle. A point is a complex number, x + yj."""
    markers = [*labelled.values(), *unlabelled]
    centres: dict[str, complex] = {}
    # The most crowded markers choose first. The order does not depend on the letters.
    for letter, marker in sorted(
        labelled.items(),
        key=lambda item: (-sum(abs(item[1] - other) < 50 for other in markers), item[1].real, item[1].imag),
    ):
        neighbours = [other for other in markers if other != marker]
        best_cost = math.inf
        for offset in _OFFSETS:
            if abs(offset) >= best_cost - 0.5:
                break
            centre = marker + offset
            if (
                top_left.real <= centre.real <= bottom_right.real
                and top_left.imag <= centre.imag <= bottom_right.imag
                and all(abs(centre - other) >= _MARKER_CLEARANCE for other in neighbours)
                and all(abs(centre - other) >= _LABEL_CLEARANCE for other in centres.values())
            ):
                cost = abs(offset) + _compute_ambiguity_cost(marker, centre, neighbours, [*centres.values()])
                if cost < best_cost - 0.5:
                    best_cost, best_centre = cost, centre
        centres[letter] = best_centre
    return centres


def _compute_ambiguity_cost(
    marker: complex, centre: complex, neighbours: Sequence[complex], labels: Sequence[complex]
) -> float:
    """A penalty for a label that is nearly as close to another marker, or whose leader line crosses something."""
    length = abs(centre - marker)
    midpoint = (marker + centre) / 2
    close_count = sum(abs(centre - other) < length + 8 for other in neighbours)
    crossing_count = sum(abs(midpoint - other) < length / 2 + 2 for other in (*neighbours, *labels))
    return 6 * close_count + 30 * crossing_count
