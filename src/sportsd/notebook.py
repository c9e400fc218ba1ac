"""What the first cell of every notebook sets up: the warehouse, `%%sql` cells and offline charts."""

import os
import sysconfig
from contextlib import chdir
from pathlib import Path
from typing import Any

import duckdb

from sportsd.core.errors import SportsdError
from sportsd.core.extras import require_extra
from sportsd.core.paths import StrPath, get_warehouse_path
from sportsd.warehouse import Warehouse, connect, get_release_info


def start(db: StrPath | None = None) -> Warehouse:
    """Open `db`, or else $SPORTSD_DB or sportsd.duckdb from the notebook's directory or its parent."""
    require_extra("lab")
    import altair as alt
    import pandas as pd  # type: ignore[import-untyped]
    from IPython.core.getipython import get_ipython
    from IPython.core.magic import no_var_expand
    from IPython.core.pylabtools import select_figure_formats

    shell: Any = get_ipython()
    if shell is None:
        raise SportsdError("start() is for notebooks. In a script, use sportsd.connect().")
    warehouse = connect(db or _find_warehouse())

    def run_sql_cell(line: str, cell: str = "") -> Any:
        """Run the cell as SQL. `$name` is the notebook's variable, and `%%sql name` stores the result."""
        variable_name, sql = parse_sql_cell(line, cell)
        columns, rows = warehouse.fetch(sql, _get_query_parameters(sql, shell.user_ns))
        result = pd.DataFrame(rows, columns=columns).convert_dtypes()
        if variable_name:
            shell.user_ns[variable_name] = result
        return result

    # IPython would otherwise paste the text of `$name` and `{name}` into SQL on the magic's own line.
    shell.register_magic_function(no_var_expand(run_sql_cell), "line_cell", "sql")
    # A kernel can run without its environment on PATH, where `!sportsd` would not be found.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    # Altair's own renderer would fetch its scripts from the web.
    alt.renderers.enable("svg")
    select_figure_formats(shell, {"retina"})  # type: ignore[no-untyped-call]
    # Otherwise a name with two dollar signs is typeset as mathematics.
    pd.set_option("display.html.use_mathjax", False)
    # By default a small p-value would show as 0, and a long uid would be truncated.
    pd.set_option("display.float_format", "{:.4g}".format, "display.max_colwidth", None)

    release = get_release_info(warehouse)
    print(f"Release {release.directory.name!r}, hash {release.content_hash[:12]}")
    if release.notice:
        print(release.notice)
    return warehouse


def parse_sql_cell(line: str, cell: str) -> tuple[str | None, str]:
    """Return the variable name, if any, and the query. `line` is a name only if it cannot start the query."""
    sql = f"{line}\n{cell}"
    if line.strip().isidentifier():
        try:
            duckdb.extract_statements(sql)
        except duckdb.ParserException:
            return line.strip(), cell
    return None, sql


def _find_warehouse() -> Path:
    """A kernel starts in the notebook's directory, one below where the user ran the build and Jupyter."""
    path = get_warehouse_path()
    if path.is_file():
        return path
    with chdir(".."):
        return get_warehouse_path()


def _get_query_parameters(sql: str, namespace: dict[str, Any]) -> dict[str, Any]:
    try:
        names = {name for statement in duckdb.extract_statements(sql) for name in statement.named_parameters}
    except duckdb.Error as error:
        raise SportsdError(str(error)) from None
    for name in names - namespace.keys():
        raise SportsdError(f"The query uses ${name}, but the notebook has no variable '{name}'.")
    return {name: namespace[name] for name in names}
