"""Great Expectations' Data Docs for one validation, as one page that needs no network."""

from pathlib import Path

from great_expectations.core import ExpectationSuiteValidationResult
from great_expectations.render.renderer.page_renderer import ValidationResultsPageRenderer
from great_expectations.render.view.view import DefaultJinjaPageView

from sportsd.plausibility.checks import Check
from sportsd.plausibility.output_directory import GENERATOR_TAG
from sportsd.warehouse import ReleaseInfo


def render_page(checks: list[Check], validation: ExpectationSuiteValidationResult, release: ReleaseInfo) -> str:
    """Names reach the page only through our template, which escapes them. Great Expectations sees numbers."""
    document = ValidationResultsPageRenderer().render(validation)
    sections = {section["section_name"]: section for section in document.to_json_dict()["sections"]}

    # The overview links to a site that is not written, and ends in a panel that needs Bootstrap to open.
    header, statistics, *_ = sections["Overview"]["content_blocks"]
    header["subheader"]["string_template"]["template"] = "${status_title} ${html_success_icon} ${success}"
    overview = {"content_blocks": [header, statistics]}

    # A failure's "of N total rows" would count the subjects of other checks, so only the rule is kept.
    for check in checks:
        if check.failures:
            [row] = sections[check.name]["content_blocks"][1]["table"]
            row[1] = row[1][0]

    failures_first = sorted(checks, key=lambda check: ("failed", "passed", "skipped").index(check.status))
    parts = [(overview, None), *((sections.get(check.name), check) for check in failures_first)]
    view = DefaultJinjaPageView(custom_views_directory=Path(__file__).with_name("templates"))
    page: str = view.render(  # type: ignore[no-untyped-call]
        document, template="checks.html", parts=parts, release=release, generator_tag=GENERATOR_TAG
    )
    return page
