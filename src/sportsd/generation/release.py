"""The steps from StatsBomb's files to a published release directory."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from sportsd.core.atomic_write import write_directory_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.extras import require_extra
from sportsd.core.paths import StrPath
from sportsd.generation.settings import DEFAULT_MIN_STABILITY, ProgressCallback, ignore_progress
from sportsd.generation.summary import GenerationSummary, create_summary, write_summary


def generate_release(
    statsbomb_directory: StrPath,
    output_directory: StrPath,
    *,
    events: int | None = None,
    competitions: Sequence[str] = (),
    seed: int = 0,
    min_stability: float = DEFAULT_MIN_STABILITY,
    exclude_releases: Sequence[StrPath] = (),
    media: bool = True,
    on_progress: ProgressCallback = ignore_progress,
) -> GenerationSummary:
    """Write a release into a new or empty `output_directory`, and return the record of its inputs and quality.

    `events` limits the release to that many events, drawn evenly over the strata. `competitions` selects games by
    name or id, with an optional season ("UEFA Euro/2024", "55/282"). An event qualifies if its best action is the
    same in at least `min_stability` of the refits. Every game of `exclude_releases` is left out, and so is a game with
    a corrupt file. `on_progress` receives a stage's name, its completed steps and its total.

    Raises SportsdError, and writes nothing, if an argument is out of range, a game of `exclude_releases` cannot be
    accounted for, the output directory is not empty, or there are too few games to fit the models.
    """
    if events is not None and events < 1:
        raise SportsdError(f"events must be at least 1, not {events}.")
    if not 0 <= min_stability <= 1:
        raise SportsdError(f"min_stability must be between 0 and 1, not {min_stability}.")
    require_extra("generate")
    from sportsd.generation import database, inputs, output, quality, valuation

    # The scratch directory is inside the unpublished release, so that whatever removes one removes both.
    with (
        write_directory_atomically(Path(output_directory).expanduser()) as release,
        TemporaryDirectory(dir=release) as scratch,
        database.open_database(Path(scratch)) as connection,
    ):
        input_record = inputs.load_games(
            connection,
            Path(statsbomb_directory).expanduser(),
            Path(scratch),
            competitions=_to_list(competitions),
            excluded_releases=_to_list(exclude_releases),
            media=media,
            on_progress=on_progress,
        )
        valuation.value_options(connection, input_record.game_ids["used"], seed=seed, on_progress=on_progress)
        database.run_sql(connection, "valued_options")
        database.run_sql(connection, "sampled_events", min_stability=min_stability, event_count=events, seed=str(seed))
        settings = {
            "events": events,
            "competitions": _to_list(competitions),
            "seed": seed,
            "min_stability": min_stability,
            "excluded_event_uuids": input_record.excluded_uuid_count,
            "media": media,
        }
        summary = create_summary(connection, settings, input_record, quality.measure_models(connection))
        output.write_events(connection, release, summary.event_count, media=media, on_progress=on_progress)
        write_summary(release, summary)
    return summary


def _to_list(values: Sequence[StrPath]) -> list[str]:
    # A string is a sequence too, of its characters.
    return [str(value) for value in ([values] if isinstance(values, str | Path) else values)]
