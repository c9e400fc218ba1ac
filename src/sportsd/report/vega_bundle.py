"""The script that defines `vegaEmbed`, which the page embeds."""

import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import vl_convert  # noqa: F401  A missing extra must be reported here, and not by the child process.

_SCRIPT = """
import sys, vl_convert
sys.stdout.buffer.write(vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;").encode())
"""


@cache
def start_bundling_vega() -> Future[bytes]:
    """It takes as long as the report's queries and holds the GIL, so another process does it beside them."""
    executor = ThreadPoolExecutor(1)
    bundle = executor.submit(subprocess.check_output, [sys.executable, "-P", "-c", _SCRIPT])
    executor.shutdown(wait=False)
    return bundle
