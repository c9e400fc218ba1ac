"""Renders the project's macros and models with plain Jinja, to test a formula without a dbt process."""

import re
from functools import cache

import jinja2
import yaml
from support import ROOT


class MacroReturn(Exception):
    """Carries the argument of dbt's return()."""


def raise_return(value):
    raise MacroReturn(value)


@cache
def create_environment():
    """`ref(name)` is the bare name, and every var has its default."""
    environment = jinja2.Environment(extensions=["jinja2.ext.do"])
    defaults = yaml.safe_load((ROOT / "dbt_project.yml").read_text())["vars"]

    @cache
    def load_module(path):
        return environment.from_string(path.read_text()).module

    def wrap_macro(path, name):
        def call_macro(*args, **kwargs):
            try:
                return getattr(load_module(path), name)(*args, **kwargs)
            except MacroReturn as returned:
                return returned.args[0]

        return call_macro

    for path in ROOT.glob("macros/**/*.sql"):
        for name in re.findall(r"{%-? macro (\w+)", path.read_text()):
            environment.globals[name] = wrap_macro(path, name)
    environment.globals.update(
        {"return": raise_return, "ref": str, "var": defaults.get, "config": lambda **_: "", "execute": False},
        get_settings=environment.globals["get_default_settings"],
    )
    return environment


def render_sql(template, **overrides):
    return create_environment().from_string(template).render(overrides)


def render_model(name, **overrides):
    [path] = ROOT.glob(f"models/**/{name}.sql")
    return render_sql(path.read_text(), **overrides)
