"""What a build is asked to do: the values given to it, merged over those that the warehouse remembers."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sportsd.core.errors import SportsdError

# The dbt vars without their `sportsd_` prefix. An absent one takes its default, which get_settings() defines.
type Request = dict[str, Any]

_LIST_SETTINGS = ("responses", "exclude", "warn_only")


def select_sportsd_vars(variables: Mapping[str, Any]) -> Request:
    return {name.removeprefix("sportsd_"): value for name, value in variables.items() if name.startswith("sportsd_")}


def collect_explicit_settings(arguments: Request, project_vars: Request) -> Request:
    """Arguments override the vars in dbt_project.yml, which override $SPORTSD_RELEASE. Paths become absolute."""
    explicit = {name: value for name, value in (project_vars | arguments).items() if name != "db"}
    explicit["release"] = explicit.get("release") or project_vars.get("release") or os.environ.get("SPORTSD_RELEASE")
    explicit["release"] = explicit["release"] and make_absolute(explicit["release"])
    directories = _to_list(project_vars.get("responses")) + _to_list(arguments.get("responses"))
    explicit["responses"] = list(map(make_absolute, directories))
    if explicit.get("subset"):
        explicit["subset"] = make_absolute(explicit["subset"])
    if explicit.get("fresh") not in (None, True, False):
        raise SportsdError(f"sportsd_fresh must be true or false, not {explicit['fresh']!r}.")
    return {name: value for name, value in explicit.items() if value or name not in ("release", "responses")}


def merge_request(remembered: Request, explicit: Request) -> Request:
    """Lists and aliases add to those remembered, and other values replace them. Null or empty restores the default."""
    request = {} if explicit.get("fresh") else dict(remembered)
    for item in _to_list(explicit.get("forget")):
        _forget_item(request, str(item))
    for name, value in explicit.items():
        if name in _LIST_SETTINGS and value:
            items = [*(request.get(name) or []), *map(str, _to_list(value))]
            request[name] = list(dict.fromkeys(items))
        elif name == "aliases" and value and isinstance(value, Mapping):
            # Labels match in any letter case, so a new spelling must replace the remembered one.
            aliases = [*(request.get(name) or {}).items(), *value.items()]
            request[name] = dict({str(label).strip().upper(): (label, action) for label, action in aliases}.values())
        elif name not in ("fresh", "forget"):
            request[name] = None if value in ([], {}, "") else value
    return request


def make_absolute(directory: object) -> str:
    return os.path.normpath(Path(str(directory)).expanduser().absolute())


def _forget_item(request: Request, item: str) -> None:
    """`item` is NAME, or NAME=VALUE for one directory, pattern, test or alias label."""
    name, separator, value = item.partition("=")
    name = {"alias": "aliases"}.get(name, name.removeprefix("sportsd_").replace("-", "_"))
    names = sorted(set(request) - {"release"})
    if name not in names:
        raise SportsdError(f"Cannot forget '{name}'. The warehouse remembers: {', '.join(names) or 'nothing'}.")
    if not separator:
        request[name] = None
        return
    current = request[name]
    value = make_absolute(value) if name == "responses" else value
    if not isinstance(current, list | dict):
        raise SportsdError(f"Cannot forget '{item}'. Omit the value: {name}.")
    if value not in current:
        raise SportsdError(f"Cannot forget '{value}'. The remembered {name} are: {', '.join(current) or 'none'}.")
    remaining = [key for key in current if key != value]
    request[name] = {key: current[key] for key in remaining} if isinstance(current, dict) else remaining


def _to_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value in (None, "") else [value]
