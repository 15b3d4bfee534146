"""What well-formed text compiles to."""

import pytest

from tests.support import check, compiled, found, in_entry, placeless, with_header

DECLARED = 'flag a\nflag b\nflag c\ncounter n -5..5\nstate gate: shut, open\nitem key "Key"'
SHOW = {"op": "show", "variable": "n"}


def statements(body):
    return placeless(compiled(in_entry(body, DECLARED)))["pages"][0]["entries"][0]["body"][:-1]


def styled(style, *parts):
    return {"op": "styled", "style": style, "parts": list(parts)}


def either(then, otherwise=None):
    condition = {"op": "is_set", "variable": "a"}
    return {
        "op": "either",
        "condition": condition,
        "then": {"parts": then},
        "otherwise": otherwise and {"parts": otherwise},
    }


@pytest.mark.parametrize(
    ("written", "paragraphs"),
    [
        ("> one\n>two  ", [["one two"]]),
        ("> one\n>\n> two\n\n> three", [["one"], ["two"], ["three"]]),
        ("> one\n# aside\n> two", [["one two"]]),
        ("> no. #1: a | b } <i>", [["no. #1: a | b } <i>"]]),
        ("> “so”\xa0soon", [["“so”\xa0soon"]]),
        ("> *a* **b**", [[styled("emphasis", "a"), " ", styled("strong", "b")]]),
        ("> ***a***", [[styled("strong", styled("emphasis", "a"))]]),
        ("> *a **b** c*", [[styled("emphasis", "a ", styled("strong", "b"), " c")]]),
        ("> *one\n> two*", [[styled("emphasis", "one two")]]),
        ("> 2 * 3 * 4, *alone", [["2 * 3 * 4, *alone"]]),
        (r"> \*a\* \{n} \\", [["*a* {n} \\"]]),
        ("> one\\\n> two", [["one\ntwo"]]),
        ("> {n} and { N }", [[SHOW, " and ", SHOW]]),
        ("> {if a: x | y}", [[either(["x"], ["y"])]]),
        ("> {if a: x: \\| {n}}", [[either(["x: | ", SHOW])]]),
        ("> {if a: {if a: x} | *y*}", [[either([either(["x"])], [styled("emphasis", "y")])]]),
    ],
)
def test_prose(written, paragraphs):
    assert [statement["parts"] for statement in statements(written)] == paragraphs


def test_a_statement_starts_a_paragraph():
    assert [statement["op"] for statement in statements("> one\nset a\n> two")] == ["prose", "put", "prose"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("if a: set b", "if a\n  set b"),
        ("if a:  # why\n  set b", "if a\n  set b"),
        ("IF Has KEY And Not A: SET B", "if has key and not a: set b"),
        ("assert not a and b or c", "assert ((not a) and b) or c"),
        ("assert a or b and c", "assert a or (b and c)"),
        ("assert not n is 1", "assert not (n is 1)"),
        ("assert n = 1 or n == 2 or n != 3", "assert n is 1 or n is 2 or n is not 3"),
        ("assert n ≤ −1", "assert n <= -1"),
        ("assert gate is OPEN", "assert gate is open"),
        ('choose\n  option "A" if n > N', 'choose\n  option "A" if n > n'),
        ("raise n\nlower n", "raise n by 1\nlower n by 1"),
        ("set n to 1 + 2 * n", "set n to 1 + (n * 2)"),
        ("set n to half of n + 1 rounded up", "set n to half of (n + 1) rounded up"),
        ("note “a # b: c”", 'note "a # b: c"'),
        ('note "say \\"no\\""', 'note “say "no"”'),
        ('choose\n  option "A" once', 'choose\n  option "A" once per game'),
        ('choose\n  option "A"', 'choose\n  option "A" repeat'),
        ("if a\n  stop\nelse if b: stop\nelse: stop", "if a: stop\nelse if b\n  stop\nelse\n  stop"),
    ],
)
def test_two_spellings_of_one_thing(one, other):
    assert statements(one) == statements(other)


def test_parentheses_change_the_binding():
    assert statements("assert (a or b) and c")[0]["condition"]["op"] == "all"
    assert statements("assert a or b and c")[0]["condition"]["op"] == "any"


KEYWORDS = (
    "book page entry flag counter state item start starts lasts visit game on action option once per repeat costs "
    "set to by clear raise goto read turn stop end win choose test opposed pass roll d6 first time half of rounded "
    "up else otherwise allow expect text at never map"
)


@pytest.mark.parametrize("name", [*KEYWORDS.split(), "_", "2nd", "ключ", "鍵", "कुंजी", "مفتاح", "clé"])
def test_any_unreserved_word_is_a_name(name):
    book = compiled(
        with_header(f"""
            counter {name} 0..3 starts 1 lasts visit
            page hall
              entry start: turn to {name}.{name}_
            page {name}
              state s: x, {name} lasts game
              entry {name}_
                set {name} to {name} + 1
                lower {name} by {name}
                set s to {name}
                if {name} > 1 and s is {name} or 2 is {name}: > {{{name}}}
                test wits {name}
                  pass
                choose
                  option "Pay" costs 1 {name} once if {name} >= 1
            entry {name if name != "start" else "other"}
            walkthrough "w"
              expect {name} is 1
            """)
    )
    assert [variable.id for variable in book.variables] == [name, f"{name}.s"]


@pytest.mark.parametrize("name", ["and", "or", "not", "if", "is", "has", "SEEN"])
def test_reserved_words(name):
    assert found(in_entry("", f"flag {name}")) == [(7, "syntax")]


@pytest.mark.parametrize(
    ("declared", "used"), [("Straße", "STRASSE"), ("ﬁre", "fire"), ("café", "cafe\u0301"), ("key", "ＫＥＹ")]
)
def test_names_match_after_nfkc_and_case_folding_and_keep_their_spelling(declared, used):
    assert compiled(in_entry(f"set {used}", f"flag {declared}")).pages[0].entries[0].body[0].variable == declared
    assert found(in_entry("", f"flag {declared}\nflag {used}")) == [(8, "duplicate-name")]


def test_defaults_of_declarations():
    text = "flag f\ncounter n -2..3\ncounter m 0..3 starts 2 lasts campaign\nstate s: x, y lasts visit\nitem key"
    flag, n, m, state, key = compiled(in_entry("", text)).variables
    assert (flag.lasts, n.starts, m.starts, m.lasts) == ("game", -2, 2, "campaign")
    assert (state.values, state.lasts, key.title) == (("x", "y"), "visit", "key")


def test_an_action_fires_once_unless_it_repeats():
    book = compiled(in_entry("") + '  on action "A"\n  on action "B" repeat\n  on action "C" once per visit')
    assert [action.once and action.once.per for action in book.pages[0].actions] == ["game", None, "visit"]


def test_print_numbers_keep_those_given():
    book = compiled(in_entry("", "page 1\n  entry start\n  entry 1\n  entry 23\n  entry last\npage yard\nentry toll"))
    assert [(page.id, page.number) for page in book.pages] == [("hall", 2), ("1", 1), ("yard", 3)]
    assert [entry.number for entry in book.pages[1].entries] == [3, 1, 23, 4]
    assert book.shared[0].number not in [entry.number for page in book.pages for entry in page.entries]


@pytest.mark.parametrize("written", ["100-23", "100.23", "100–23", "0100-023", "１００-２３"])
def test_a_numbered_entry_elsewhere(written):
    book = compiled(in_entry(f"turn to {written}", "page 100\n  entry 23: end"))
    assert book.pages[0].entries[0].body[0].entry == "100.23"


def test_the_header_may_come_last_and_start_at_an_entry():
    report = check('page hall\n  entry late: end\nbook "X"\n  start hall.late\n')
    assert (report.book.start, report.diagnostics) == ("hall.late", ())


@pytest.mark.parametrize(
    "statement",
    [
        "set n", "set gate", "set key", "set a to 1", "clear n", "raise gate", "gain a", "set gate to 1", "set n to a",
        "set n to n * n", "set n to (n > 1)", "assert n", "assert n + 1", "assert has a", "assert gate < open",
        "assert open is gate", "assert key is 1", 'choose\n  option "A" costs 1 key', "roll d6\n  0..6",
        "roll d6\n  6..1", "test wits a\n  pass",
    ],
)  # fmt: skip
def test_type_mismatches(statement):
    assert [code for _, code in found(in_entry(statement, DECLARED))] == ["type-mismatch"]


@pytest.mark.parametrize("declaration", ["counter n 5..0", "counter n 0..5 starts 6", "promise never first time"])
def test_type_mismatches_in_declarations(declaration):
    assert found(in_entry("", declaration)) == [(7, "type-mismatch")]


def test_a_flag_tested_but_never_set():
    assert found(in_entry("clear a\nif a: > Lit.", "flag a")) == [(6, "never-set")]
