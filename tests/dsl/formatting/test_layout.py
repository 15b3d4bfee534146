"""The canonical layout, and the formatter's promises. BOOKC_FORMAT_SEEDS=N tries more mangled files."""

import os
import re
import unicodedata
from functools import partial
from random import Random

import pytest

from bookc.compiler.board.dialect import dialect_of, rules_of
from bookc.dsl.formatting import layout
from bookc.dsl.formatting.layout import Formatter, Unformattable, formatted
from bookc.dsl.parser import parse
from bookc.dsl.parsing.tokens import scan
from bookc.dsl.source import from_text
from bookc.lsp.workspace import dialect_for
from tests.lsp.shipped import HEADERS, shipped
from tests.support import FERRY, ROOT, check, placeless

SEEDS = range(int(os.environ.get("BOOKC_FORMAT_SEEDS", "2")))
AFTERMATH = dialect_of("aftermath")


def in_entry(*lines):
    return "entry x\n" + "".join(f"  {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("COUNTER Debt - 3 .. 5 Starts -1", "counter Debt -3..5 starts -1"),
        ("state gate :shut ,open", "state gate: shut, open"),
        ("allow dead - end “Why”", 'allow dead-end "Why"'),
        ('item a “The "Key"”', 'item a “The "Key"”'),
        ('item a   "a  \\"b\\" # c"', 'item a "a  \\"b\\" # c"'),
        ("promise never NOT( a OR b )AND c≥-1", "promise never not (a or b) and c >= -1"),
        ("promise never a-1 is- b*( 2+-c )", "promise never a - 1 is -b * (2 + -c)"),
        ("promise never seen 100 - 23 or seen a . b", "promise never seen 100-23 or seen a.b"),
        ("entry x :set a to- b", "entry x: set a to -b"),
        ("entry x:>Hello  there. # Not a comment.  ", "entry x: > Hello  there. # Not a comment."),
        ("entry x:\n\t>   One\n\t>\t\n\n\n\t＞Two", "entry x\n  > One\n  >\n\n  > Two"),
        ("entry x:#why\n stop", "entry x                    #why\n  stop"),
        ("flag a_rather_long_name_indeed # why  ", "flag a_rather_long_name_indeed    # why"),
        ("\n\nflag a\n# On x\nentry x\n\n    stop\nflag b\n\n\n", "flag a\n\n# On x\nentry x\n  stop\n\nflag b"),
        ("entry x\n    if a\n# why\n        stop\n        # gone\n    # also\n# On y\nentry y",
         "entry x\n  if a\n    # why\n    stop\n    # gone\n  # also\n\n# On y\nentry y"),
        ("entry cafe\u0301 # e\u0301\n    > e\u0301", "entry cafe\u0301                # e\u0301\n  > e\u0301"),
        ("   # Only this", "# Only this"),
    ],
)  # fmt: skip
def test_the_layout_of_a_story(written, canonical):
    assert formatted("a.book", written) == formatted("a.book", canonical) == canonical + "\n"


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ('enemy rat\n action 1 .. 2"Nip":speed 1 ,range 0', 'enemy rat\n  action 1..2 "Nip": speed 1, range 0'),
        ("item a\n BONUS + 1 melee", "item a\n  BONUS +1 melee"),
        (
            "page a\n map\n  |aa.|  # top\n  space a b:start",
            "page a\n  map\n    | a a .                # top\n    space a b: start",
        ),
        ("page a\n on threat if a>1:IF_x  gains  b", "page a\n  on threat if a > 1: IF_x gains b"),
    ],
)
def test_the_layout_of_a_board(written, canonical):
    assert formatted("a.book", written, AFTERMATH) == canonical + "\n"


def test_nothing_stays_nothing():
    assert formatted("a.book", " \n\n") == ""


@pytest.mark.parametrize(
    "text", [in_entry("goto"), in_entry("stop", " stop"), in_entry("> {"), in_entry("a" + "\u0301" * 200)]
)
def test_a_file_with_a_syntax_error_is_refused(text):
    with pytest.raises(Unformattable) as refusal:
        formatted("a.book", text)
    assert [problem.code for problem in refusal.value.problems] == ["syntax"]


@pytest.mark.parametrize(
    ("spelling", "reason"), [("flag b", "would change what it means"), ("flag", "couldn't be read")]
)
def test_a_fault_in_the_formatter_is_caught(monkeypatch, spelling, reason):
    monkeypatch.setattr(layout, "spelt", lambda line, node: spelling)
    with pytest.raises(Unformattable) as refusal:
        formatted("a.book", "flag a\n")
    assert reason in refusal.value.problems[0].message


@pytest.mark.parametrize("title", HEADERS)
def test_the_shipped_books_are_canonical(title):
    book = shipped(title)
    for path, document in book.documents.items():
        assert formatted(path.name, document.text, dialect_for(book.family)) == document.text, path


def respaced(line, random):
    """The same command or prose, typed carelessly."""
    if line[0] in "#|":
        return line
    if line[0] == ">":
        return ">" + " " * random.randrange(3) + line[1:].strip() + random.choice(["", " ", "\t"])
    lexemes, typed = scan(line, 0), ""
    for before, lexeme in zip([None, *lexemes], lexemes, strict=False):
        may_touch = before and (before.kind == "sign") != (lexeme.kind == "sign")
        written = line[lexeme.span[0] - 1 : lexeme.span[1] - 1]
        if lexeme.kind == "label" and not set('"“”\\') & set(lexeme.text) and random.random() < 0.3:
            written = f"“{lexeme.text}”"
        typed += random.choice([""] * bool(may_touch) + [" ", " ", "   ", "\t", "\xa0"]) * bool(before) + written
    rest = line[lexemes[-1].span[1] - 1 :].strip()
    return f"{typed} {respaced(rest, random)}" if rest else typed + random.choice(["", "", "  "])


def reindented(text, random):
    """Canonical `text` with other indentation and spacing, which formatting must undo exactly."""
    unit, margins, lines = random.choice([" ", "\t"]), [""], []
    for line in text.splitlines():
        depth = (len(line) - len(line.lstrip())) // 2
        if not line:
            lines += [random.choice(["", "  ", "\t"])] * random.randint(1, 3)
            continue
        margins = (
            margins[: depth + 1] if depth < len(margins) else [*margins, margins[-1] + unit * random.randint(1, 4)]
        )
        lines.append(margins[-1] + respaced(line.lstrip(), random))
    return random.choice(["\n", "\r\n", "\r"]).join(lines)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("title", HEADERS)
def test_however_a_file_is_spaced_it_has_one_layout(title, seed):
    book, random = shipped(title), Random(seed)
    for document in random.sample(list(book.documents.values()), min(3, len(book.documents))):
        assert formatted("a.book", reindented(document.text, random), dialect_for(book.family)) == document.text


def scribbled_on(text, random):
    """With comments, blank lines, capitals and odd characters, any of which may change or break it."""
    lines = []
    for line in text.splitlines():
        luck = random.random()
        if luck < 0.1:
            lines.append(" " * random.randrange(9) + random.choice(["#", "# e\u0301  > 😀", "＃x", "#\t:"]))
        elif luck < 0.2:
            lines.append("")
        elif luck < 0.3 and line:
            line += random.choice(["# e\u0301", " #  b  #", "  ＃ 😀"])
        elif luck < 0.4 and "#" not in line:
            line = re.sub(r"\b(set|if|else|goto|end|option|on|gain|page)\b", lambda word: word[0].upper(), line)
        lines.append(line.replace("the ", "the\u0301 ") if ">" in line[:12] else line)
    return "\n".join(lines)


def writing_in(text):
    """Each line's prose or comment, to the code point."""
    found = (
        re.search(r'^\s*>(.*)|: *>(.*)|^(?:[^"“#＃]|["“][^"”]*["”])*([#＃].*)', line) for line in text.splitlines()
    )
    return [match[match.lastindex].strip() for match in found if match]


@pytest.mark.parametrize("seed", SEEDS)
def test_formatting_keeps_the_book_and_the_writing_and_is_idempotent(seed):
    random, cases = Random(seed), sorted((ROOT / "tests").glob("cases/**/*.book"))
    samples = [FERRY, *(path.read_text(encoding="utf-8") for path in (ROOT / "tests/formats").glob("*.book"))]
    compared = 0
    for original in samples + [path.read_text(encoding="utf-8") for path in random.sample(cases, 12)]:
        text = scribbled_on(original, random)
        rules, before = rules_of([from_text("", text)]), check(text)
        if any(found.code == "syntax" for found in before.diagnostics):
            continue
        once = formatted("a.book", text, rules and dialect_of(rules))
        assert formatted("a.book", once, rules and dialect_of(rules)) == once
        assert writing_in(once) == writing_in(text)
        after = check(once)
        assert (after.book and placeless(after.book)) == (before.book and placeless(before.book))
        assert [found.code for found in after.diagnostics] == [found.code for found in before.diagnostics]
        compared += bool(before.book) and once != text != unicodedata.normalize("NFC", text)
    assert compared >= 3


def test_a_formatter_redoes_only_the_block_that_changed_and_places_its_mistake(monkeypatch):
    formatter, spelt, lines = Formatter("a.book"), layout.spelt, []
    monkeypatch.setattr(layout, "spelt", lambda line, node: lines.append(line) or spelt(line, node))
    text = formatter.formatted("entry a\n stop\n# On b\nentry b\n stop\n\nflag c\n", None)
    lines.clear()
    assert formatter.formatted(text.replace("entry b", "ENTRY b"), None) == text
    assert lines == ["ENTRY b", "  stop"]
    with pytest.raises(Unformattable) as refusal:
        formatter.formatted(text.replace("flag c", "flag"), None)
    assert [problem.at.line for problem in refusal.value.problems] == [8]


def outcome(lay_out, text):
    try:
        return lay_out(text, None)
    except Unformattable:
        return None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_file_is_laid_out_by_blocks_as_it_would_be_whole(seed):
    blocks = ["flag a", "entry b\n  stop", "entry c\n\tstop", "entry d: stop", "entry e\n\tif a\n        stop"]
    strays = ["", "", " ", "# a", "＃ b", "  # c", "\t# d", "  stop", "\ufeff# e", "\ufeff", "\u200b", "\x1a", "\x85"]
    random, formatter, laid_out = Random(seed), Formatter("a.book"), 0
    for _ in range(400):
        text = random.choice(["\n", "\n", "\r\n", "\r"]).join(random.choices(blocks * 2 + strays, k=6))
        whole = outcome(partial(layout._laid_out, "a.book"), text)
        assert outcome(formatter.formatted, text) == whole, text
        laid_out += whole is not None
    assert laid_out > 100


ODD = [
    *' \t:#＃>＞"“”\\-+.,()|：－ｅ１\u2028\u200b\u3000\x0c\x1a\x85\ufeff\u0301\u0338',
    "\n",
    "\n  ",
    "\r",
    "..",
    "😀",
    "",
]


@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_parses_is_laid_out_and_stays_so(seed):
    random, title = Random(seed), ("ferry", "aftermath", "comanauts")[seed % 3]
    dialect, laid_out = dialect_for(shipped(title).family), 0
    texts = (document.text for document in shipped(title).documents.values())
    blocks = [block for text in texts for block in re.split(r"\n(?=\S)", text) if 0 < len(block) < 600]
    for _ in range(150):
        text = random.choice(blocks)
        for _ in range(2):
            at = random.choice([edge.start() for edge in re.finditer(r"\b|$|^", text, re.MULTILINE)])
            text = text[:at] + random.choice(ODD) + text[at:]
        if not parse(from_text("a.book", text), "top", dialect)[1]:
            once = formatted("a.book", text, dialect)
            assert formatted("a.book", once, dialect) == once, text
            laid_out += 1
    assert laid_out > 20
