"""What is offered where, and that the commands' help agrees with the grammar."""

import os
from random import Random

import pytest
from lsprotocol import types

from bookc.dsl.mistake import Mistake
from bookc.dsl.parsing.grammar import CONTEXTS
from bookc.dsl.parsing.lines import commands
from bookc.dsl.parsing.tokens import scan
from bookc.lsp import hover, navigation, outline
from bookc.lsp.command_help import story_help
from bookc.lsp.completion import completion_list
from tests.lsp.rename.test_renaming import TWO_SHEDS
from tests.lsp.shipped import HEADERS, opened, shipped
from tests.support import FERRY

IN_CHANDLERY = FERRY.replace("    goto counter\n\n", "    goto counter\n    @\n\n")
IN_LANE = TWO_SHEDS.replace("walkthrough", "  @\nwalkthrough")
IN_A_MAP = IN_LANE.replace("b shed\n  entry start: > The l", "b shed\n    @\n  entry start: > The l")


@pytest.fixture
def offered(tmp_path):
    def labels(text, typed):
        above = (text[: text.index("@")] + typed).split("\n")
        book = opened(tmp_path / "story.book", text.replace("@", typed))
        cursor = types.Position(len(above) - 1, len(above[-1]))
        return [item.label for item in completion_list.completions(book, tmp_path / "story.book", cursor, True).items]

    return labels


@pytest.mark.parametrize(
    ("text", "typed", "expected"),
    [
        (IN_CHANDLERY, "goto ", "start counter"),
        (IN_CHANDLERY, "goto cou", "start counter"),
        (IN_CHANDLERY, "read ", "start counter tide_rises"),
        (IN_CHANDLERY, "turn ", "to"),
        (IN_CHANDLERY, "turn to ", "quay chandlery 3"),
        (IN_CHANDLERY, "turn to 3.", "start 1"),
        (IN_CHANDLERY, "raise ", "coins tide"),
        (IN_CHANDLERY, "clear ", "bell_rung"),
        (IN_CHANDLERY, "set gate to ", "shut ajar open"),
        (IN_CHANDLERY, "if coins > 1 and gate is not ", "shut ajar open"),
        (IN_CHANDLERY, "if bell_rung ", "and or"),
        (IN_CHANDLERY, "if undeclared and has ", "lantern"),
        (IN_CHANDLERY, "if bell_rung: gain ", "lantern"),
        (IN_CHANDLERY, "test ", "strength opposed"),
        (IN_CHANDLERY, "> You have {", "coins tide gate lantern if"),
        (IN_CHANDLERY, "if bell_rung: > It is {if gate is ", "shut ajar open not"),
        (IN_CHANDLERY, "> Go to ", ""),
        (IN_CHANDLERY, "> A brace, \\{", ""),
        (IN_CHANDLERY, "> {if bell_rung: goto ", ""),
        (IN_CHANDLERY, "goto counter  # goto ", ""),
        (IN_CHANDLERY, 'note "goto ', ""),
        (IN_CHANDLERY, "goto ? ", ""),
        (IN_CHANDLERY, "choose\n      ", "option otherwise allow"),
        (IN_CHANDLERY, 'choose\n      option "a: b" once ', "per if"),
        (FERRY + "@", "flag x lasts ", "visit game campaign"),
        (FERRY + "  @", 'answer "', '"river"'),
        (FERRY + "  @", "expect hinted and has ", "lantern"),
        (IN_LANE, "on reach ", "stile shed"),
        (IN_LANE, "on threat: set border stile ", "stile shed"),
        (IN_LANE, "on threat if situation is ", "safe hostile not"),
        (IN_LANE, "on threat\n    place 2 ", "mud objective scavenge per"),
        (IN_A_MAP, "border shed ", "stile shed"),
        (IN_A_MAP, "shape ", "stile shed"),
        (IN_A_MAP, "touch shed ", "stile shed"),
        (IN_A_MAP, "touch shed stile: ", "yes no"),
        (TWO_SHEDS + "  @", "reach ", "gate shed stile"),
        (TWO_SHEDS + "  @", "table another ", "walker"),
    ],
    ids=lambda text: text if len(text) < 45 else "",
)
def test_what_is_offered(offered, text, typed, expected):
    assert offered(text, typed) == expected.split()


def test_a_card_is_offered_only_the_properties_of_its_kind_and_game(offered):
    labels = set(offered(TWO_SHEDS + "enemy rat\n  @", ""))
    assert {"life", "defense", "action", "on", "flag"} <= labels
    assert not {"slot", "clue", "allowance", "goto"} & labels


def test_a_code_is_completed_whole(offered):
    assert "soft-lock" in offered(IN_CHANDLERY, "allow soft-l")


def test_a_long_list_is_narrowed_by_what_is_typed(offered):
    pages = "".join(f"page p{number}\n" for number in range(2 * completion_list.MOST_ITEMS))
    assert offered(IN_CHANDLERY + pages, "turn to p99") == ["p99", *(f"p99{digit}" for digit in range(10))]


@pytest.mark.parametrize("context", CONTEXTS)
def test_each_command_of_the_grammar_has_its_help(context):
    helped = {each.command for each in story_help(None, context) if each.command.islower()}
    assert helped == commands(context) - {"NUMBER"}


def words_that_could_be_completed(book):
    """Every keyword and every use of a name, outside prose."""
    for path, document in book.documents.items():
        for number, line in enumerate(document.lines, 1):
            position = 0
            while line[position:].lstrip()[:1] not in ("", ">", "|", "#"):
                try:
                    lexemes = scan(line, position)
                except Mistake:
                    break
                position = lexemes[-1].span[1] - 1
                for word in (lexeme for lexeme in lexemes if lexeme.kind == "word"):
                    name = book.names.at(path, number, word.span[0])
                    is_new = name and name.mention.declares and name.span == word.span
                    if not is_new and line.split()[0] not in ("cue", "roll", "species", "allow"):
                        yield path, types.Position(number - 1, word.span[0] - 1), word.text


@pytest.mark.parametrize("title", HEADERS)
def test_whatever_a_shipped_book_says_next_is_offered(title):
    book = shipped(title)
    words = list(words_that_could_be_completed(book))
    missed = []
    for path, position, word in words if os.environ.get("BOOKC_COMPLETE_ALL") else Random(1).sample(words, 150):
        if word not in (item.label for item in completion_list.completions(book, path, position, True).items):
            missed.append((path.name, position.line + 1, word))
    assert missed == []


@pytest.mark.parametrize("seed", range(6))
def test_mangled_text_gets_answers_that_lie_within_it(tmp_path, seed):
    random, path = Random(seed), tmp_path / "story.book"
    (tmp_path / ".git").mkdir()  # With its header mangled, its book would be sought in all the folders above.
    text = (FERRY, TWO_SHEDS)[seed % 2]
    for _ in range(25):
        at = random.randrange(len(text))
        text = (
            text[:at]
            + random.choice(["", "\n", "\t", ":", '"', "{", "😀", "#", " ", ".", "e\u0301"])
            + text[at + random.randrange(6) :]
        )
    book, lines = opened(path, text), text.split("\n")
    ranges = [
        types.Range(**{end: types.Position(**place) for end, place in symbol["range"].items()})
        for symbol in outline.outline(book, path)
    ]
    for _ in range(120):
        cursor = types.Position(random.randrange(len(lines) + 1), random.randrange(40))
        ranges += [item.text_edit.range for item in completion_list.completions(book, path, cursor, True).items[:1]]
        ranges += [place.range for place in navigation.references(book, path, cursor, True)]
        ranges += [place.range for place in navigation.definitions(book, path, cursor)]
        ranges += [told.range for told in [hover.hover(book, path, cursor)] if told]
    assert len(ranges) > 50
    for where in ranges:
        assert where.start <= where.end
        assert where.end.character <= len(lines[where.end.line].encode("utf-16-le")) // 2
