"""Writes the holdout release: the source release and its runs, cut to the holdout events of `dataset_events`.

Tables and runs come from the warehouse, which has parsed them whatever their format or directory.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from sportsd.core.errors import SportsdError
from sportsd.release_format import GENERATED_MARKER, SAMPLE_MARKER, write_csv, write_text
from sportsd.training.holdout_runs import write_runs
from sportsd.warehouse import ReleaseInfo, Warehouse

# Staging lowers the case of headers.
_CARD_HEADERS = {"v_optimal": "V_optimal", "v_human": "V_human", "delta": "Delta"}
_PROVENANCE_PATTERNS = (SAMPLE_MARKER, GENERATED_MARKER, "generation.json", "LICENSE*")
_ROWS_PER_PAGE = 20_000
_SCORING_SETTINGS = ("probe", "ties", "probe_path", "rank_order")
_CHOICE_TEST = "assert_nearly_all_player_choices_are_options"

# pitch_x and pitch_y are stated because a few games may not show the units or the direction of attack.
_GROUND_TRUTH_OVERRIDES_QUERY = """
    select
        split,
        uid,
        events.pitch_x,
        events.pitch_y,
        case when human_label <> 'SHOOT' and not list_contains(labels, human_label) then human_action end
            as aliased_action
    from events
    inner join sportsd_internal.int_events using (split, uid)
    semi join holdout_events using (split, uid)
"""
_FILES_QUERY = """
    select file, role, max(line) from sportsd_internal.stg_sportsd__key_records where role <> 'subset' group by all
"""
# The manifest's split is a column, in any letter case, or is absent.
_RECORDS_QUERY = """
    with records as materialized (
        select line, split, fields, fields['uid'] as uid, lower(coalesce(split, fields['split'])) as stated_split
        from sportsd_internal.stg_sportsd__key_records
        where file = $file and line between $first_line and $last_line
    )

    select split, fields
    from records
    semi join holdout_events as events
        on records.uid = events.uid and coalesce(stated_split = lower(events.split), true)
    order by line
"""
_MEDIA_QUERY = """
    select path from sportsd_internal.stg_sportsd__media semi join holdout_events using (split, uid)
    union
    select unnest([if(has_map, map_path, null), if(has_clip, clip_path, null)])
    from events semi join holdout_events using (split, uid)
"""


def write_holdout_release(warehouse: Warehouse, release: ReleaseInfo, directory: Path) -> None:
    warehouse.fetch("create temporary table holdout_events as select split, uid from dataset_events where is_holdout")
    _write_key_files(warehouse, directory)
    _copy_provenance_files(release, directory)
    _copy_media(warehouse, release.directory, directory)
    write_runs(warehouse, directory / "responses", has_rank_order=bool(release.settings["rank_order"]))


def list_build_options(warehouse: Warehouse, release: ReleaseInfo) -> list[str]:
    """Return the options of `sportsd build` for the source's scoring settings."""
    settings = release.settings
    options = [f"--{name.replace('_', '-')}={settings[name]}" for name in _SCORING_SETTINGS if settings[name]]
    options += [f"--alias={label}={action or ''}" for label, action in settings["aliases"].items()]
    # One unmatched choice can exceed the test's tolerance in a few games, although the source passed it.
    has_unmatched_choice = warehouse.rows(
        "from events semi join holdout_events using (split, uid) where human_action is null limit 1"
    )
    warn_only_tests = dict.fromkeys([*settings["warn_only"], *([_CHOICE_TEST] if has_unmatched_choice else [])])
    return options + [f"--warn-only={test}" for test in warn_only_tests]


def _write_key_files(warehouse: Warehouse, directory: Path) -> None:
    overrides = {(row.pop("split"), row.pop("uid")): row for row in warehouse.rows(_GROUND_TRUTH_OVERRIDES_QUERY)}

    def read_rows(file: str, role: str, line_count: int) -> Iterator[dict[str, object]]:
        for start in range(1, line_count + 1, _ROWS_PER_PAGE):
            parameters = {"file": file, "first_line": start, "last_line": start + _ROWS_PER_PAGE - 1}
            for split, fields in warehouse.fetch(_RECORDS_QUERY, parameters)[1]:
                if role == "ground_truth":
                    fields |= overrides[split, fields["uid"]]
                    fields["human_letter"] = fields.pop("aliased_action") or fields["human_letter"]
                # Staging names an unnamed or repeated column #<index>.
                yield {_CARD_HEADERS.get(name, name): value for name, value in fields.items() if name[0] != "#"}

    for file, role, line_count in warehouse.fetch(_FILES_QUERY)[1]:
        _write_rows_if_any(directory / file, read_rows(file, role, line_count))


def _write_rows_if_any(path: Path, rows: Iterator[dict[str, object]]) -> None:
    write_csv(path, rows)
    if not path.stat().st_size:
        path.unlink()


def _copy_provenance_files(release: ReleaseInfo, directory: Path) -> None:
    # The marker is written first, so that the holdout has one even if the source directory has moved.
    for marker, is_present in ((SAMPLE_MARKER, release.is_sample), (GENERATED_MARKER, release.is_generated)):
        if is_present:
            write_text(directory / marker, f"{release.notice}\n")
    for pattern in _PROVENANCE_PATTERNS:
        for path in filter(Path.is_file, release.directory.glob(pattern)):
            shutil.copyfile(path, directory / path.name)


def _copy_media(warehouse: Warehouse, source: Path, directory: Path) -> None:
    for (path,) in warehouse.fetch(_MEDIA_QUERY)[1]:
        if path is None:
            continue
        if not (source / path).is_file():
            raise SportsdError(f"{source / path} is missing. Restore it, or rebuild the warehouse with: sportsd build")
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / path, directory / path)
