"""Jinja2 templates, which a book may override from its own `templates` folder. All of them run sandboxed."""

import os
import traceback
from collections.abc import Callable, Mapping, Sized
from importlib.resources import files
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from jinja2 import BaseLoader, Environment, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from bookc.export.folder import OVERRIDES, folder_of, read_inside
from bookc.export.job import ExportError
from bookc.files import FileError
from bookc.project import Project

BUILT_IN = "bookc/"
"""Put before a name, reaches bookc's own template past the book's, so that an override can extend it."""
_LARGEST_REPEAT, _LARGEST_POWER_IN_BITS = 10_000_000, 10_000


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """A path's or a project's methods would read any file, should a format ever hand one over."""
        return not isinstance(obj, PurePath | Project) and super().is_safe_attribute(obj, attr, value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """One such operation could take all the memory, and can't be interrupted."""
        if operator == "**":
            too_large = isinstance(left, int) and left.bit_length() * right > _LARGEST_POWER_IN_BITS
        else:
            repeats = ((left, right), (right, left))
            too_large = any(
                isinstance(a, Sized) and isinstance(n, int) and len(a) * n > _LARGEST_REPEAT for a, n in repeats
            )
        if too_large:
            raise OverflowError(f"the result of `{operator}` is too large")
        return super().call_binop(context, operator, left, right)


class _Loader(BaseLoader):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.overrides: set[str] = set()

    def get_source(self, environment: Environment, template: str) -> tuple[str, str | None, None]:
        own = self.folder / OVERRIDES / template
        if ".." in PurePosixPath(template).parts or template.startswith("/") or set(template) & set("\\:\0"):
            raise ExportError(f"the template `{template}` can't be used: it is outside the `{OVERRIDES}` folder")
        if not template.startswith(BUILT_IN) and os.path.lexists(own):
            try:
                text = read_inside(self.folder, f"{OVERRIDES}/{template}").decode("utf-8-sig")
            except (FileError, UnicodeDecodeError) as error:
                reason = error if isinstance(error, FileError) else "it isn't saved as UTF-8"
                raise ExportError(f"the template {own} can't be used: {reason}") from None
            self.overrides.add(str(own))
            return text, str(own), None
        shipped = files("bookc.export").joinpath(OVERRIDES, template.removeprefix(BUILT_IN))
        if not shipped.is_file():
            raise TemplateNotFound(template, f"there is no template `{template}`")
        return shipped.read_text(encoding="utf-8"), None, None


def render(
    project: Project,
    name: str,
    context: Mapping[str, object],
    *,
    filters: Mapping[str, Callable[..., Any]] | None = None,
    finalize: Callable[[Any], Any] | None = None,
) -> str:
    """A `.html` template escapes what it prints; any other passes it through `finalize`."""
    loader = _Loader(folder_of(project))
    environment = _Sandbox(
        loader=loader,
        autoescape=".html" in name,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=finalize,
    )
    environment.filters.update(filters or {})
    try:
        return environment.get_template(name).render(context)
    except TemplateSyntaxError as error:
        raise ExportError(f"{error.filename or error.name}:{error.lineno}: {error.message}") from None
    except Exception as error:
        if not loader.overrides:
            raise
        # A book's template can fail in any way that Python can.
        lines = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in loader.overrides]
        if isinstance(error, ExportError) and not lines:
            raise
        where = f"{lines[-1].filename}:{lines[-1].lineno}" if lines else min(loader.overrides)
        reason = "it takes too much memory" if isinstance(error, MemoryError) else str(error) or type(error).__name__
        raise ExportError(f"{where}: this template failed: {reason}") from None
