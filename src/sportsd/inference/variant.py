"""One way of showing events: a template, a perturbation and few-shot examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sportsd.inference.examples import SolvedEvent
from sportsd.inference.release import Release
from sportsd.prompts.conditions import CONDITIONS
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event
from sportsd.prompts.media import MissingMediaError
from sportsd.prompts.perturbations import REDRAWN_PERTURBATIONS, perturb_event, validate_perturbation
from sportsd.prompts.requests import Example, ModelRequest, PromptTemplate


@dataclass(frozen=True, eq=False)
class Variant:
    """`stimulus_directory` receives redrawn images. The examples are never perturbed."""

    template: PromptTemplate
    stimulus_directory: Path
    perturbation: str = "none"
    solved_events: Sequence[SolvedEvent] = ()
    requests_schema: bool = True

    @property
    def uses_schema(self) -> bool:
        return self.requests_schema and self.template.allows_schema

    @property
    def redraws_images(self) -> bool:
        return self.template.has_images and self.perturbation in REDRAWN_PERTURBATIONS

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        try:
            examples = tuple(
                Example(self.template.create_request(solved.event), solved.format_answer(self.template.protocol))
                for solved in self.solved_events
            )
            _ = [request.hash for request, _ in examples]
        except MissingMediaError as error:
            raise MissingMediaError(f"in the release of --examples-from, {error}") from error
        return examples

    @property
    def attributes(self) -> dict[str, str]:
        return {
            "prompt": self.template.name,
            "condition": self.template.condition,
            "perturb": self.perturbation,
            "examples": str(len(self.solved_events)),
        }

    def get_config_fields(self, release: Release) -> dict[str, Any]:
        """Return the fields of RunConfig that this variant determines."""
        template = self.template
        example_digests = [[request.hash, answer] for request, answer in self.examples]
        return {
            "condition": template.condition,
            "prompt_hash": template.compute_hash(release.events),
            "schema": self.uses_schema,
            "protocol": template.protocol,
            "media": template.media,
            "max_frames": template.max_frames,
            "inputs": None if template.condition in CONDITIONS else template.definition.inputs,
            "perturb": self.perturbation,
            "examples_hash": compute_digest(example_digests) if example_digests else None,
        }

    def create_request(self, event: Event) -> ModelRequest:
        """Raises MissingMediaError if the event lacks a file that the condition shows."""
        request = self.template.create_request(perturb_event(event, self.perturbation))
        if self.redraws_images:
            from sportsd.prompts.redrawing import redraw_request

            request = redraw_request(request, self.perturbation, self.stimulus_directory)
        return replace(request, examples=self.examples) if self.solved_events else request

    def create_requests(self, events: Sequence[Event]) -> list[ModelRequest]:
        """Also reads every media file, so that MissingMediaError is raised before the first call."""
        validate_perturbation(self.perturbation, events, self.template.media)
        requests, errors = [], []
        for event in events:
            try:
                request = self.create_request(event)
                _ = request.hash
                requests.append(request)
            except MissingMediaError as error:
                errors.append(error)
        if errors:
            raise MissingMediaError(
                f"{len(errors)} of {len(events)} events lack media for the {self.template.condition} condition. "
                f"For example, {errors[0]}. Download the release's data/ directory, or use the text condition. "
                "For a sample with images, run `sportsd sample DIR --media`."
            )
        return requests
