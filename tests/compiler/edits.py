"""Seeded edits of the kinds that a writer makes, and of some that only a slip of the hand does."""

import re

_DECLARED = re.compile(r"(?:flag|counter|state|item|entry|page) (\w+)")
_LINES = [
    "",
    "# a comment",
    "> More prose, with {NAME} in it.",
    "Prose that has lost its mark",
    "flag NAME",
    "Flag NAME",
    "counter NAME 0..3",
    "state NAME: a, b",
    "entry NAME",
    "entry NAME: read NAME",
    "page NAME",
    "goto NAME",
    "read NAME",
    "turn to NAME",
    "set NAME",
    "lower NAME",
    "if NAME: stop",
    "if NAME.NAME: end win",
    "if seen NAME.NAME: stop",
    "test NAME 3",
    "attributes NAME",
    "end loss",
    "stop",
    'on action "Wait" repeat: goto NAME',
    'on action "Leave": turn to NAME',
    'allow unreachable-entry "Not yet"',
    'allow unused-name "Not yet"',
    "promise never NAME",
]


def edited(text, chance):
    lines = text.split("\n")
    here = chance.randrange(len(lines))
    names = _DECLARED.findall(text) or ["x"]
    declaring = [index for index, line in enumerate(lines) if _DECLARED.search(line)] or [here]
    indent = lines[here][: len(lines[here]) - len(lines[here].lstrip())]
    match chance.choice(["add"] * 5 + ["drop", "copy", "indent", "type", "word", "rename", "redeclare", "block"]):
        case "add":
            line = re.sub("NAME", lambda _: chance.choice(names), chance.choice(_LINES))
            lines.insert(here, chance.choice([indent, indent, indent, indent, ""]) + line)
        case "drop":
            del lines[here : here + chance.choice([1, 1, 1, 4])]
        case "copy":
            lines.insert(here, chance.choice(lines))
        case "indent":
            lines[here] = chance.choice([" " * chance.randrange(9)] * 5 + ["", "\t"]) + lines[here].lstrip()
        case "type":
            at = chance.randint(0, len(lines[here]))
            lines[here] = lines[here][:at] + chance.choice(["", *'x:"{ 1\n']) + lines[here][at + 1 :]
        case "word":
            words = re.split(r"(\w+)", lines[here])
            words[chance.randrange(1, len(words), 2) if len(words) > 1 else 0] = chance.choice(names)
            lines[here] = "".join(words)
        case "rename":
            at, name = chance.choice(declaring), chance.choice([chance.choice(names), "fresh"])
            lines[at] = _DECLARED.sub(lambda old: old[0].replace(f" {old[1]}", f" {name}"), lines[at])
        case "redeclare":
            at = chance.choice(declaring)
            changes = [("flag", "item"), ("item", "flag"), (r"\.\.\d+", "..1"), (r", \w+", ""), (r" \w", str.upper)]
            old, new = chance.choice(changes)
            lines[at] = re.sub(old, new if isinstance(new, str) else lambda word: new(word[0]), lines[at], count=1)
        case "block":
            blocks = re.split(r"\n(?=\w)", text)
            block = blocks[at := chance.randrange(len(blocks))]
            if chance.random() < 0.7:
                del blocks[at]
            if chance.random() < 0.7:
                blocks.insert(chance.randint(0, len(blocks)), block)
            return "\n".join(blocks)
    return "\n".join(lines)


def session(texts, chance, steps):
    """The files after each edit. Edits are often undone, so that the book is sound about as often as it is broken."""
    history = [texts]
    for _ in range(steps):
        if len(history) > 1 and chance.random() < 0.35:
            del history[chance.choice([1, -1]) :]
        else:
            name = chance.choice(sorted(texts))
            history.append(history[-1] | {name: edited(history[-1][name], chance)})
        yield history[-1]
