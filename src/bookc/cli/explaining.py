"""`bookc explain`."""

import textwrap
from inspect import cleandoc

from bookc.cli.render.terminal import Terminal
from bookc.compiler.catalog import CODES
from bookc.dsl.wording import nearest
from bookc.runtime.errors import BookcError
from bookc.runtime.text import fold


def explain(name: str | None) -> None:
    terminal = Terminal()
    if name is None:
        for listed in CODES.values():
            terminal.say(f"{listed.name:<24}{listed.severity}")
        terminal.say("\nFor one of them: bookc explain soft-lock")
        return
    code = CODES.get(fold(name).replace("_", "-"))
    if code is None:
        meant = nearest(name, CODES, 0.6)
        advice = f"did you mean `{meant}`?" if meant else "`bookc explain` lists them"
        raise BookcError(f"there is no code `{name}`; {advice}")
    terminal.say(f"{code.name} ({code.severity})\n", "bold")
    terminal.say(textwrap.fill(cleandoc(code.meaning), 80))
    terminal.say("\nExample\n", "bold")
    terminal.say(textwrap.indent(cleandoc(code.example), "    "), "cyan")
    terminal.say("\nFix\n", "bold")
    terminal.say(textwrap.fill(cleandoc(code.fix), 80))
