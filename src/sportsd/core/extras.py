"""Optional dependencies, and the command that adds a missing one."""

from importlib.util import find_spec

from sportsd.core.errors import SportsdError

_PLOTTING = ("altair", "mplsoccer", "PIL", "vl_convert")
_MODULES = {
    "plot": _PLOTTING,
    "lab": ("jupyterlab", *_PLOTTING),
    "check": ("great_expectations",),
    "generate": ("sklearn", "PIL"),
    "run": ("inspect_ai", "openai", "PIL"),
}


def require_extra(extra: str) -> None:
    """Raise SportsdError, with the install command, unless the extra's libraries are there."""
    missing = [module for module in _MODULES[extra] if find_spec(module) is None]
    if missing:
        raise SportsdError(
            f"This needs the '{extra}' extra ({missing[0]} is not installed). Add it with:\n"
            f'  {"pip" if find_spec("pip") else "uv pip"} install "sportsd[{extra}] @ {_get_install_url()}"'
        )


def _get_install_url() -> str:
    """The URL that this copy was installed from. A bare name would fetch whatever an index holds under it."""
    import json
    from importlib.metadata import distribution

    record = json.loads(distribution("sportsd").read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return f"git+{record['url']}@{record['vcs_info']['commit_id']}"
    return str(record.get("url", "<the path or URL that you installed it from>"))
