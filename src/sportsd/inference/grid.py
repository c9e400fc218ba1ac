"""Expands a command's models, conditions, prompts and controls into named runs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.core.paths import StrPath
from sportsd.inference.run_config import RunName, get_experiment_name
from sportsd.inference.variant import Variant
from sportsd.prompts.conditions import parse_condition
from sportsd.prompts.requests import PromptTemplate


class Cell(NamedTuple):
    """One model under one variant. `aliases` are the names that it has in a larger or smaller grid."""

    model: str
    variant: Variant
    name: RunName
    aliases: list[RunName]


def create_templates(
    conditions: Sequence[str], prompts: Sequence[StrPath], *, protocol: str, media: str, max_frames: int | None
) -> list[PromptTemplate]:
    """`media` and `max_frames` apply to the conditions that show the whole clip, of which there must be one."""
    full_conditions = [condition for condition in conditions if parse_condition(condition).images == "full"]
    return [
        PromptTemplate(condition, protocol=protocol, prompt=prompt, media=media, max_frames=max_frames)
        if condition in full_conditions or not full_conditions
        else PromptTemplate(condition, protocol=protocol, prompt=prompt)
        for condition, prompt in product(conditions, prompts)
    ]


def create_cells(models: Sequence[str], variants: Sequence[Variant], name: str | None, prompt_count: int) -> list[Cell]:
    """Raises SportsdError if two cells would have one name."""
    cells = []
    for model, variant in product(models, variants):
        names = [
            create_run_name(model, variant.attributes, name, has_model=has_model, has_prompt=has_prompt)
            for has_model, has_prompt in _list_name_forms(len(models) > 1, prompt_count > 1, variant)
        ]
        cells.append(Cell(model, variant, names[0], sorted(set(names) - {names[0]}, key=str)))
    require_distinct_names(cell.name for cell in cells)
    return cells


def create_run_name(
    model: str, attributes: Mapping[str, str], name: str | None, *, has_model: bool, has_prompt: bool
) -> RunName:
    """Return NAME[-MODEL][-PROMPT][-Nshot][-PERTURBATION], from the `attributes` of a Variant."""
    parts = [
        get_experiment_name(model, name),
        name is not None and has_model and model,
        has_prompt and attributes["prompt"] != "default" and attributes["prompt"],
        attributes["examples"] != "0" and f"{attributes['examples']}shot",
        attributes["perturb"] != "none" and attributes["perturb"],
    ]
    experiment = "-".join(get_experiment_name(part, None) for part in parts if isinstance(part, str))
    return RunName(experiment, attributes["condition"])


def require_distinct_names(names: Iterable[RunName]) -> None:
    # Some file systems ignore case.
    for name, count in Counter(str(name).lower() for name in names).items():
        if count > 1:
            raise SportsdError(
                f"{count} runs of this command would be named {name}. "
                "Give each prompt file and condition its own name, or run them separately with --name."
            )


def _list_name_forms(has_models: bool, has_prompts: bool, variant: Variant) -> Iterator[tuple[bool, bool]]:
    """Yield (has_model, has_prompt), starting with the form for this grid. A built-in prompt is always named."""
    is_built_in = variant.template.is_built_in
    yield has_models, has_prompts or is_built_in
    yield from product((False, True), (is_built_in, True))
