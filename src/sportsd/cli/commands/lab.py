"""Open the notebooks in JupyterLab, on your warehouse.

They are first copied to DIR. One that is already there is left as it is, so delete it to get a fresh copy.
JupyterLab's news feed, update check and extension index are off. Its own options go after --.

examples:
  sportsd lab
  sportsd lab --folder analysis --db results.duckdb -- --no-browser --port 8890
"""

import argparse
import json
import os
import sys
from pathlib import Path

from sportsd.cli.common import add_db_option
from sportsd.core.extras import require_extra
from sportsd.core.formatting import escape_control_characters
from sportsd.core.paths import get_project_directory
from sportsd.warehouse import connect

OFFLINE_SETTINGS = Path(__file__).with_name("lab_offline.json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--folder",
        dest="directory",
        type=Path,
        default=Path("sportsd-notebooks"),
        metavar="DIR",
        help="the directory of your copies (default: sportsd-notebooks)",
    )
    parser.add_argument("--copy-only", action="store_true", help="copy the notebooks and do not start JupyterLab")
    add_db_option(parser)
    parser.add_argument("jupyter_options", nargs="*", metavar="-- OPTION", help="passed on to JupyterLab")


def run(args: argparse.Namespace) -> int:
    require_extra("lab")
    with connect(args.db) as warehouse:
        db = warehouse.path
    directory = args.directory.expanduser().absolute()
    _copy_notebooks(directory)
    if args.copy_only:
        return 0
    # As options, and not as a config file, which would override the user's own.
    settings = json.loads(OFFLINE_SETTINGS.read_bytes())["LabApp"]
    offline = [f"--LabApp.{name}={value}" for name, value in settings.items()]
    command = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={directory}", *offline]
    # JupyterLab replaces this process, so that Ctrl-C reaches it alone and it can ask before it stops.
    os.execve(sys.executable, [*command, *args.jupyter_options], os.environ | {"SPORTSD_DB": str(db)})


def _copy_notebooks(directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for original in sorted((get_project_directory() / "notebooks").glob("*.ipynb")):
        copy = directory / original.name
        try:
            with copy.open("xb") as file:
                file.write(original.read_bytes())
            print(f"Copied {escape_control_characters(str(copy))}", file=sys.stderr, flush=True)
        except FileExistsError:
            print(f"Kept your {escape_control_characters(str(copy))}", file=sys.stderr, flush=True)
