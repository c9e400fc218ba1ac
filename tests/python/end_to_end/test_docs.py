"""The docs do what they say. A page's blocks run in order, in a directory with the sample and its warehouse.

An `output` block must match what the block before it prints, except that `...` matches any text.
No block may use the network.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from offline import NetworkGuard
from snapshot import create_git_repository
from support import ROOT, SAMPLE

import sportsd
from sportsd.cli.main import create_parser

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(<!-- not run: .+ -->\n)?```(sh|sql|python)\n((?s:.*?))```(?:\s+```output\n((?s:.*?))```)?")

# The tests already run in the environment that `uv run` would make, and must not start themselves again.
AS_IN_A_CLONE = """
uv() { shift; "$@"; }
pytest() { command pytest --version; }
"""


def create_page_parameters():
    """A page is slow if it runs a process."""
    for page in PAGES:
        if blocks := BLOCK.findall(page.read_text()):
            is_slow = any(language != "sql" and not reason_not_to_run for reason_not_to_run, language, *_ in blocks)
            yield pytest.param(page, id=page.name, marks=[pytest.mark.slow] * is_slow)


@pytest.mark.parametrize("page", list(create_page_parameters()))
def test_every_block_runs(page, sample_db, tmp_path, tmp_path_factory):
    guard = NetworkGuard(tmp_path_factory.mktemp("home"), PYTHONUNBUFFERED=1)
    if page.name == "README.md":
        create_git_repository(tmp_path)
    else:
        shutil.copytree(SAMPLE, tmp_path / "sample")
        if page.name != "tutorial.md":
            shutil.copy(sample_db, tmp_path)
    for reason_not_to_run, language, code, expected_output in BLOCK.findall(page.read_text()):
        if reason_not_to_run:
            for line in re.findall(r"^sportsd (.*)", code.replace("\\\n", " "), re.MULTILINE):
                assert create_parser().parse_args(shlex.split(line, comments=True)).run
        elif language == "sql":
            with pytest.MonkeyPatch.context() as patch, sportsd.connect(tmp_path / "sportsd.duckdb") as warehouse:
                patch.chdir(tmp_path)
                assert all(warehouse.rows(query) for query in code.split(";") if query.strip()), code
        else:
            command = ["bash", "-ec", AS_IN_A_CLONE + code] if language == "sh" else [sys.executable, "-c", code]
            result = subprocess.run(
                command,
                cwd=tmp_path,
                env=guard.variables,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            assert result.returncode == 0, code + result.stdout[-4000:]
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(expected_output or "...", result.stdout, flags), result.stdout
            programs = re.findall(r"^(?:uv run )?((?:sportsd|dbt) \w+)", code, re.MULTILINE)
            guard.assert_no_network_use(*programs or [code])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_docs_name_every_var_mart_and_overridable_test():
    docs = "".join(page.read_text() for page in PAGES)
    names = re.findall(r"^  (sportsd_\w+):", (ROOT / "dbt_project.yml").read_text(), re.MULTILINE)
    names += [path.stem for path in ROOT.glob("models/marts/*/*.sql")]
    names += [
        path.stem for path in ROOT.glob("tests/*/assert_*.sql") if "allow_severity_override()" in path.read_text()
    ]
    assert [name for name in names if f"`{name}`" not in docs] == []
