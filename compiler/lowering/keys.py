"""Names the questions and `once` marks of an entry or action, for saves.

A key is made of the writer's own words, so that inserting or reordering lines leaves it alone. Each takes
the shortest description that is unique. Only true twins are numbered, and then as "1 of 2", so that a new
twin changes every twin's key and a save notices rather than mistaking one for another.
"""

from collections import Counter
from collections.abc import Iterator

from bookc.compiler.lowering.rolls import written_dice
from bookc.dsl import syntax as s
from bookc.runtime import vocabulary as v
from bookc.runtime.text import fold

_Candidates = tuple[str, ...]
_Place = tuple[int, s.Span]
_PLAIN = frozenset({s.Paragraph, s.Link, s.Set, s.Clear, s.Adjust, s.Transfer, s.End})


def keys_in(owner: str, body: tuple[s.Node, ...]) -> dict[_Place, str]:
    """The key of each question and once-only option, by its line and span, as soft breaks let a line hold several."""
    path = f"{fold(owner)}/"
    found = dict(_candidates(body, path, path, path))
    if len(found) == 1:
        return {place: candidates[0] for place, candidates in found.items()}
    uses = Counter(candidate for candidates in found.values() for candidate in set(candidates))
    twins: Counter[str] = Counter()
    keys = {}
    for place, candidates in found.items():
        key = next((candidate for candidate in candidates if uses[candidate] == 1), None)
        if key is None:
            twins[candidates[-1]] += 1
            key = f"{candidates[-1]} ({twins[candidates[-1]]} of {uses[candidates[-1]]})"
        keys[place] = key
    return keys


def label_key(label: str) -> str:
    return '"' + fold(label).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _candidates(
    nodes: tuple[s.Node, ...], owner: str, answers: str, conditions: str
) -> Iterator[tuple[_Place, _Candidates]]:
    """`answers` is the path of answers that leads here; `conditions` is the same with each `if` as well."""
    last_if = ""
    for node in nodes:
        head = node.head
        if _asks_nothing(head) or (type(head) is s.Option and _is_plain(node, head)):
            continue
        if name := _question_name(head):
            yield (node.line, node.span), (answers + name, conditions + name)
            yield from _candidates(node.children, owner, answers, conditions)
        elif isinstance(head, (s.If, s.Else)):
            last_if = f"if {_words(head.condition)}" if head.condition else f"unless {last_if[3:]}"
            yield from _candidates(node.children, owner, answers, f"{conditions}{last_if}/")
        else:
            name = _arm_name(head)
            if isinstance(head, s.Option) and head.modifiers.frequency not in (None, "repeat"):
                yield (node.line, node.span), (owner + name, answers + name, conditions + name)
            if node.children:
                yield from _candidates(node.children, owner, f"{answers}{name}/", f"{conditions}{name}/")


def _asks_nothing(head: s.Head) -> bool:
    return type(head) in _PLAIN and not (type(head) is s.Set and (head.at_random or written_dice(head.value)))


def _is_plain(node: s.Node, option: s.Option) -> bool:
    """Most options need no key, and hold nothing that does."""
    return option.modifiers.frequency is None and all(_asks_nothing(child.head) for child in node.children)


def _question_name(head: s.Head) -> str:
    if isinstance(head, s.Phrase) and head.row == v.effects.TEST.id:
        return f"test {fold(head.get('attribute').text)}"
    if isinstance(head, s.Test):
        return f"test {fold(head.attribute.text)}"
    if isinstance(head, s.Set):
        return f"roll for {fold(head.name.text)}"
    if isinstance(head, s.Roll):
        return f"roll {head.dice.text}"
    return "choose" if isinstance(head, s.Choose) else "riddle" if isinstance(head, s.Riddle) else ""


def _arm_name(head: s.Head) -> str:
    if isinstance(head, s.Option):
        return label_key(head.label.text)
    if isinstance(head, s.Phrase):
        return fold(head.text)
    if isinstance(head, s.Outcome):
        return "pass" if head.passed else "fail"
    return _words(head) if isinstance(head, (s.Totals, s.Answer)) else "otherwise"


def _words(part: object) -> str:
    """Roughly what was written, without spans."""
    if isinstance(part, s.Phrase):
        return fold(part.text)
    if isinstance(part, (s.Word, s.Number)):
        return fold(str(part[0]))
    if isinstance(part, (s.FirstTime, s.Not, s.Seen)):
        return f"{type(part).__name__.lower()} {_words(part[:-1])}".strip()
    if isinstance(part, tuple):
        inner = part[:-1] if hasattr(part, "span") else part
        return " ".join(filter(None, map(_words, inner)))
    return "" if part is None else str(part)
