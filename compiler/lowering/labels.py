"""Lowers the `{names}` in a label, or says why that label can't show a value."""

from bookc.compiler.lowering.expressions import AS_COUNTER, Expressions
from bookc.compiler.lowering.symbols import Scope
from bookc.dsl import syntax as s
from bookc.dsl.parsing.labels import Braced, label_parts, names_in
from bookc.runtime.model import book as m
from bookc.runtime.text import bare, fold

FOR_A_BRACE = "For the brace itself, write `\\{`."


def lower_label(scope: Scope, line: int, label: s.Word | None) -> m.LabelParts:
    """Nothing if it shows no value."""
    if label is None or "{" not in label.text:
        return ()
    mentions = scope.symbols.mentions
    earlier = len(mentions) if mentions else 0
    parts = tuple([part if isinstance(part, str) else _show(scope, line, part) for part in label_parts(label)])
    if mentions:
        mentions[earlier:] = [mention._replace(label=fold(label.text)) for mention in mentions[earlier:]]
    return parts if any(isinstance(part, m.Show) for part in parts) else ()


def _show(scope: Scope, line: int, braced: Braced) -> m.Show | str:
    name = braced.name
    if braced.is_doubled and not _is_declared(scope, name):
        return braced.written
    variable, board = scope.referenced_variable(line, name, AS_COUNTER), scope.symbols.phrases
    if isinstance(variable, m.Flag):
        help = f"A label can show a counter, a state or an item. {FOR_A_BRACE}"
        Expressions(scope, line).wrong_kind(name.span, variable, "so it has no text to show", help)
    elif variable and board and variable is board.builtins.get("prime"):
        help = "Show it in prose, which a printed book can keep out of sight."
        scope.mismatch(line, name.span, f"`{bare(variable.id)}` is a secret, so a label can't show it", help)
    return m.Show(variable.id) if variable else ""


def refuse_values(scope: Scope, line: int, label: s.Word | None, what: str) -> None:
    """For a label that always reads the same. Braces around anything but a variable's name are text there."""
    for name in names_in(label) if label else ():
        if _is_declared(scope, name):
            message = f"{what} always reads the same, so it can't show `{name.name.text}`"
            scope.mismatch(line, name.span, message, f"Show the value in prose or in a note. {FOR_A_BRACE}")


def _is_declared(scope: Scope, name: s.Reference) -> bool:
    symbols = scope.symbols
    key = symbols.key(name.name.text)
    if name.page:
        page = symbols.pages.get(symbols.key(name.page.text))
        return page is not None and key in page.variables
    # What incremental.py keeps may depend only on the names that it can see.
    is_kept = scope.in_entry or scope.home.page is not None
    return scope.visible(key) is not None or (not is_kept and key in symbols.page_variables)
