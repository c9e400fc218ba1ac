"""The runs of one experiment and condition. The warehouse pools them, so they are checked and replaced together."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sportsd.core.errors import SportsdError
from sportsd.inference.release import Release
from sportsd.inference.results import RunSummary
from sportsd.inference.run_config import RunConfig, RunName
from sportsd.inference.run_files import RunContent, RunFiles, get_store_path, open_store
from sportsd.inference.run_record import RunDescription


@dataclass(frozen=True)
class ExperimentFiles:
    """`runs` are those of this command, and `other_repeats` those that only an earlier one wrote."""

    runs: list[RunFiles]
    other_repeats: list[RunFiles]
    allow_replace: bool

    def find_replaced_runs(self) -> list[RunFiles]:
        """Return the runs whose files come from another config. Raises SportsdError if they may not be replaced."""
        paths = [(files, files.find_replaced_path()) for files in (*self.runs, *self.other_repeats)]
        for files, path in paths:
            if path and not self.allow_replace:
                raise SportsdError(
                    f"{path} is from a run with another model, server, protocol, prompt, setting or release: "
                    f"see run_{files.name}.json beside it. "
                    "Give another --name to keep both, or --replace to overwrite it and its repeats."
                )
        return [files for files, path in paths if path]

    def finish(self, contents: Sequence[RunContent], *, is_dry_run: bool) -> list[RunSummary]:
        """Write the files of `runs`, unless `is_dry_run`, and describe each."""
        # Checked again, because a run can take hours.
        replaced_runs = self.find_replaced_runs()
        # A replacement without a single reply leaves the earlier runs as they are.
        is_written = not is_dry_run and any(
            content.replies or (content.charges and not replaced_runs) for content in contents
        )
        for files in replaced_runs if is_written else ():
            files.delete()
        return [
            files.summarize(content, files.write(content) if is_written else ())
            for files, content in zip(self.runs, contents, strict=True)
        ]


@contextmanager
def open_experiment(
    output_directory: Path,
    name: RunName,
    config: RunConfig,
    release: Release,
    description: RunDescription,
    *,
    repeats: int | None,
    allow_replace: bool,
    offset_seeds: bool,
) -> Iterator[ExperimentFiles]:
    """Hold the locks and reply stores, having checked that the files can be written.

    Without a price, `description` gets the one that the model's runs recorded.
    """
    with ExitStack() as stack:

        def open_run(repeat_index: int | None) -> RunFiles:
            run_name = replace(name, repeat_index=repeat_index)
            run_config = config.offset_seed(repeat_index) if offset_seeds else config
            store = stack.enter_context(open_store(output_directory, run_name))
            if config.max_tokens:
                store.save_token_limit(config.max_tokens)
            return RunFiles(output_directory, run_name, run_config, release, store, description)

        repeat_indexes = list_repeat_indexes(repeats)
        runs = [open_run(index) for index in repeat_indexes]
        # A run without repeats is not pooled with those of an experiment of the same name.
        other_indexes = _find_repeat_indexes(output_directory, name) - set(repeat_indexes) if repeats else set()
        other_repeats = [
            files
            for files in map(open_run, sorted(other_indexes))
            if any(files.read_record(split).get("experiment") == name.experiment for split in release.splits)
        ]
        price = description.price or next(filter(None, (files.find_recorded_price() for files in runs)), None)
        runs = [replace(files, description=replace(description, price=price)) for files in runs]
        experiment = ExperimentFiles(runs, other_repeats, allow_replace)
        experiment.find_replaced_runs()
        yield experiment


def list_repeat_indexes(repeats: int | None) -> Sequence[int | None]:
    return range(1, repeats + 1) if repeats else [None]


def _find_repeat_indexes(output_directory: Path, name: RunName) -> set[int]:
    store_path = get_store_path(output_directory, name)
    prefix, suffix = name.experiment, store_path.name.removeprefix(name.experiment)
    pattern = re.compile(rf"{re.escape(prefix)}-r([1-9]\d*){re.escape(suffix)}")
    return {int(match[1]) for path in store_path.parent.iterdir() if (match := pattern.fullmatch(path.name))}
