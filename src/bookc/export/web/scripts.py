"""Joins the ES modules in static/ into one script, since a page opened from disk can import none."""

import posixpath
import re
from importlib.resources import files

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]*)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|function\*?) (\w+))", re.MULTILINE)


def static(name: str) -> str:
    return files("bookc.export.web").joinpath("static", name).read_text(encoding="utf-8")


def bundle(*names: str) -> str:
    """Defines `modules`, which holds the exports of these and of all that they import, by name."""
    scopes: dict[str, str] = {}

    def add(name: str) -> None:
        def imported(line: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), line[2]))
            add(other)
            return f'const {line[1]} = modules["{other}"];\n'

        if name not in scopes:
            source = _IMPORT.sub(imported, static(name))
            body = f"{_EXPORT.sub('', source)}return {{ {', '.join(_EXPORT.findall(source))} }};"
            scopes[name] = f'modules["{name}"] = (() => {{\n{body}\n}})();\n'

    for name in names:
        add(name)
    return "\n".join(["const modules = {};\n", *scopes.values()])
