"""Warnings where the natural thing to write does something else."""

from collections.abc import Iterator, Sequence

from bookc.compiler.checks.flow import Flow
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Code, Diagnostic, label
from bookc.runtime.model import book as m

UNREACHABLE_STATEMENT = Code(
    "unreachable-statement",
    "warning",
    meaning="""
        Play never gets past the statement above this one: `goto`, `turn to`, `stop` and `end` don't come
        back.
    """,
    example="""
        page hall
          entry start
            end win
            > And they lived happily ever after.
    """,
    fix="Move it above that statement, or remove it. To read another entry and come back, use `read`.",
)


def unreachable_statements(flow: Flow) -> Iterator[Diagnostic]:
    for exits in flow.exits.values():
        for last, lost in exits.cut_off:
            if isinstance(last, m.Link) and last.verb == "read":
                why = f"`{last.entry}` never comes back"
            else:
                why = "play leaves here" if isinstance(last, m.Link | m.Stop | m.End) else "every arm of this leaves"
            help = "Move it up, or remove it."
            if isinstance(last, m.Link) and last.verb == "goto":
                help += " To come back afterwards, use `read` in place of `goto`."
            yield UNREACHABLE_STATEMENT.at(
                lost.at, "play never comes to this line", related=(label(last.at, why),), help=help
            )


SINGLE_USE_EXIT = Code(
    "single-use-exit",
    "warning",
    meaning="""
        An action fires once a game unless it says `repeat`. This one only turns the page, like a door, but
        players who come back will find it gone.
    """,
    example="""
        page hall
          entry start
          on action "Go outside": turn to yard
        page yard
          entry start: end win
    """,
    fix="Add `repeat` after the label, or `once` if you mean it.",
)


def single_use_exits(file: s.File) -> Iterator[Diagnostic]:
    for page in file.nodes:
        for node in page.children if isinstance(page.head, s.Page) else ():
            if isinstance(node.head, s.Action) and node.head.modifiers.frequency is None:
                body = [child.head for child in node.children if not isinstance(child.head, s.Allow)]
                if len(body) == 1 and isinstance(body[0], s.Link) and body[0].verb == "turn":
                    message = "this action only turns the page, but can be used just once a game"
                    yield SINGLE_USE_EXIT.at((file.name, node.line, *node.span), message, help=SINGLE_USE_EXIT.fix)


DETACHED_PROSE = Code(
    "detached-prose",
    "warning",
    meaning="""
        Prose after a colon is one line long. The prose directly under it looks like more of the same, but is
        read whether or not the condition holds.
    """,
    example="""
        page hall
          entry start
            if first time: > The hall is larger than it looked
            > from the street.
            end win
    """,
    fix="To continue the prose, indent all of it under the `if`. Otherwise, put a blank line between the two.",
)


def detached_prose(file: str, nodes: Sequence[s.Node]) -> Iterator[Diagnostic]:
    blocks = [nodes]
    while blocks:
        inline = None
        for node in blocks.pop():
            if inline and node.line == inline.line + 1 and isinstance(node.head, s.Paragraph):
                yield DETACHED_PROSE.at(
                    (file, node.line, *node.span),
                    "this prose doesn't continue the line above, and is always read",
                    related=(label((file, inline.line, *inline.span), "this is read only sometimes"),),
                    help=DETACHED_PROSE.fix,
                )
            inline = None
            if children := node.children:
                blocks.append(children)
                if children[0].line == node.line and type(children[0].head) is s.Paragraph:
                    inline = children[0]
