"""Exports a warehouse's events as a training dataset, with a holdout of whole games."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from sportsd.core.atomic_write import write_directory_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.paths import StrPath, get_warehouse_path
from sportsd.core.version import __version__
from sportsd.release_format import write_text
from sportsd.training.games import select_holdout_games
from sportsd.warehouse import ReleaseInfo, Warehouse, get_release_info

_HOLDOUT_DIRECTORY = "holdout"
_CONTAMINATION_NOTICE = "A model trained on these events cannot be reported on the release that they come from."


@dataclass(frozen=True)
class DatasetSummary:
    """`row_counts` has the keys train and, with a holdout, test. `holdout_games` maps a split to its games.

    `build_options` are the options of `sportsd build` that give the holdout the source warehouse's settings.
    """

    row_counts: dict[str, int]
    holdout_games: dict[str, list[str]]
    holdout_directory: Path | None
    build_options: list[str]
    notices: list[str]
    warnings: list[str]


def export_dataset(
    warehouse: Warehouse | StrPath,
    output_directory: StrPath,
    *,
    format: str = "grpo",
    condition: str = "full",
    holdout: float = 0.2,
    seed: int = 0,
    max_frames: int | None = None,
    prompt: StrPath | None = None,
) -> DatasetSummary:
    """Write train.parquet, test.parquet and the release holdout/ into a new or empty `output_directory`.

    `format` is grpo, sft or dpo. `holdout` is the share of each split's games; 0 writes only train.parquet.
    `condition`, `max_frames` and `prompt` are those of `sportsd run`. Raises SportsdError, and then writes nothing.
    """
    # Imported here, so that a trainer that needs only the reward function loads neither Jinja nor Arrow.
    from sportsd.prompts.requests import PromptTemplate
    from sportsd.training.examples import MESSAGE_COLUMNS, generate_examples
    from sportsd.training.holdout import list_build_options, write_holdout_release
    from sportsd.training.parquet import write_examples

    if format not in MESSAGE_COLUMNS:
        raise SportsdError(f"There is no format {format!r}. Use one of: {', '.join(MESSAGE_COLUMNS)}.")
    template = PromptTemplate(condition, protocol="choice", max_frames=max_frames, prompt=prompt)
    destination = Path(output_directory).expanduser()
    # A private connection keeps the temporary tables out of the caller's queries.
    with Warehouse(warehouse.path if isinstance(warehouse, Warehouse) else get_warehouse_path(warehouse)) as source:
        release = get_release_info(source)
        games_by_split = dict(source.fetch("select split, list(distinct game) from events group by all order by 1")[1])
        holdout_games = select_holdout_games(games_by_split, holdout, seed)
        event_counts = _assign_events(source, holdout_games)
        with write_directory_atomically(destination) as directory:
            row_counts = {}
            for name in event_counts:
                examples = generate_examples(
                    source, template, dataset_format=format, seed=seed, is_holdout=name == "test"
                )
                row_counts[name] = write_examples(
                    directory / f"{name}.parquet", examples, MESSAGE_COLUMNS[format], has_images=template.has_images
                )
            if holdout_games:
                write_holdout_release(source, release, directory / _HOLDOUT_DIRECTORY)
            summary = DatasetSummary(
                row_counts=row_counts,
                holdout_games=holdout_games,
                holdout_directory=destination / _HOLDOUT_DIRECTORY if holdout_games else None,
                build_options=list_build_options(source, release) if holdout_games else [],
                notices=[*filter(None, [release.notice]), _CONTAMINATION_NOTICE],
                warnings=[
                    f"The split {split} has one game, so none of it is held out."
                    for split in games_by_split
                    if holdout_games and split not in holdout_games
                ],
            )
            if skipped_count := sum(event_counts.values()) - sum(row_counts.values()):
                summary.warnings.append(f"Skipped {skipped_count} events whose options all have the same value.")
            options = {"format": format, "condition": condition, "max_frames": max_frames, "prompt": prompt}
            _write_card(directory, summary, release, options | {"holdout": holdout, "seed": seed})
            if get_release_info(source) != release:
                raise SportsdError(f"{source.path} was rebuilt during the export. Export the dataset again.")
    return summary


def _assign_events(warehouse: Warehouse, holdout_games: dict[str, list[str]]) -> dict[str, int]:
    """Create the temporary table `dataset_events` (split, uid, is_holdout), and return each file's event count."""
    warehouse.fetch(
        """
        create temporary table dataset_events as
        select split, uid, [split, game] in (select unnest(?::varchar[][])) as is_holdout from events
        """,
        [[[split, game] for split, games in holdout_games.items() for game in games]],
    )
    query = "select if(is_holdout, 'test', 'train'), count(*) from dataset_events group by all order by 1 desc"
    return dict(warehouse.fetch(query)[1])


def _write_card(directory: Path, summary: DatasetSummary, release: ReleaseInfo, options: dict[str, object]) -> None:
    """The front matter stops `load_dataset(directory)` from taking the holdout's files for data files.

    `datasets` keys its cache by the front matter and not by the files, so the description is a digest of them.
    """
    from shlex import join

    digest = hashlib.sha256()
    for name in summary.row_counts:
        with (directory / f"{name}.parquet").open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    lines = [
        "---",
        "configs:",
        "- config_name: default",
        f"  description: sha256-{digest.hexdigest()}",
        "  data_files:",
        *(f"  - {{split: {name}, path: {name}.parquet}}" for name in summary.row_counts),
        "---",
        f"Exported by sportsd {__version__} from the answer key with hash {release.key_hash}.",
        "",
        *(f"- {name}: {value}" for name, value in options.items() if value is not None),
        *(f"\n{notice}" for notice in summary.notices),
    ]
    if summary.holdout_directory:
        command = ["sportsd", "build", _HOLDOUT_DIRECTORY, "--db", "holdout.duckdb", *summary.build_options]
        lines += ["", "To score runs on the holdout:", "", f"    {join(command)}"]
    write_text(directory / "README.md", "\n".join(lines) + "\n")
