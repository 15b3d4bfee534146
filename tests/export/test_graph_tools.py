"""The DOT and Mermaid files, as Graphviz and Mermaid themselves draw them."""

import json
import subprocess

import pytest

from bookc.export.graph.drawing import as_dot, as_mermaid, chart_of
from bookc.runtime.text import quoted
from tests import tools
from tests.export.books import depot, shipped
from tests.export.test_graph import FAULTY, checked

HOSTILE = [
    "</script><!-- <b>x</b> <br>",
    "{{ 7*7 }} {% raw %} {# c #}",
    "a -> b --> c <> [a] // d",
    "# ~ $x @x ; \"q\" 's' | (p)",
    "end",
    "`tick` **b** _i_ $$x^2$$",
    "\\N \\n \\l \\G back\\",
    "&amp; &#35; #35; #quot; &",
    "direction TB",
    "%%{init: {}}%% fa:fa-car",
    "1. one",
    "- style a fill:#f00; www.a.b",
    "ﬂ°°35¶ß Ünï 語 🜁",
]


def hostile_book():
    """Each text is a page's title, an action, an option and an ending's title."""
    lines = [f"book {quoted(HOSTILE[0])}", "  start p0"]
    for number, text in enumerate(map(quoted, HOSTILE)):
        lines += [
            f"page p{number} {text}",
            "  entry start",
            "    > </script><!-- <b>x</b> -> <> [a] // # ~ $x @x \\{\\{ 7 \\}\\}",
            "    choose",
            f"      option {text}: turn to p{(number + 1) % len(HOSTILE)}",
            '      option "Stay"',
            f"  on action {text}: end win {text}",
        ]
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    return checked(tmp_path_factory.mktemp("hostile"), hostile_book(), 0)


def graphviz(text):
    """Gives the drawing, with the words that Graphviz set for each part of it."""
    done = subprocess.run(
        [tools.program("dot"), "-Tjson"], input=text, capture_output=True, encoding="utf-8", check=True
    )
    assert done.stderr == ""
    drawing = json.loads(done.stdout)
    for part in (drawing, *drawing["objects"], *drawing["edges"]):
        part["words"] = " ".join(step["text"] for step in part.get("_ldraw_", ()) if step["op"] == "T")
    return drawing


def test_graphviz_sets_a_writers_text_as_typed(hostile):
    drawing = graphviz(as_dot(*hostile))
    assert drawing["words"].startswith(f"{HOSTILE[0]} The proof was skipped")
    assert [part["words"] for part in drawing["objects"] if part["name"].startswith("cluster")] == HOSTILE
    nodes = {part["words"] for part in drawing["objects"] if "pos" in part}
    assert {*HOSTILE, *(f"{text} (win)" for text in HOSTILE)} <= nodes
    assert {edge["words"] for edge in drawing["edges"]} == {"", *HOSTILE}


def test_graphviz_shows_the_marks_in_words(tmp_path):
    words = {part["words"] for part in graphviz(as_dot(*checked(tmp_path, FAULTY)))["objects"]}
    assert {"throne (never reached)", "start (dead end)", "Bolt the door (soft-lock)", "Out (win)"} <= words


@pytest.mark.parametrize("name", ["ferry.book", "comanauts", "aftermath"])
def test_graphviz_draws_each_shipped_book(name):
    chart = chart_of(*shipped(name))
    assert sum("pos" in part for part in graphviz(as_dot(*shipped(name)))["objects"]) == len(chart.nodes)
    closed = {part["words"] for part in graphviz(as_dot(*shipped(name), pages_only=True))["objects"]}
    assert all(any(words.startswith(page.title) for words in closed) for page in chart.pages.values())


@pytest.fixture(scope="module")
def mermaid(browser):
    """Gives the words of each cluster, node and edge label that Mermaid draws."""
    library = tools.node_module("mermaid") / "dist" / "mermaid.min.js"
    page = browser.new_page(offline=True)
    page.add_script_tag(path=library)
    draw = """async (text) => {
        document.body.innerHTML = (await mermaid.render("drawing" + text.length, text)).svg;
        for (const line of document.querySelectorAll("text > tspan, br")) line.after(" ");
        const words = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent.trim());
        return {clusters: words(".cluster"), nodes: words(".node"), labels: words("g.edgeLabel")};
    }"""
    yield lambda exported: page.evaluate(draw, exported.content)
    page.context.close()


def test_mermaid_sets_a_writers_text_as_typed(mermaid, hostile):
    drawn = mermaid(as_mermaid(*hostile))
    assert sorted(drawn["clusters"]) == sorted(HOSTILE)
    assert {*HOSTILE, *(f"{text} (win)" for text in HOSTILE)} <= set(drawn["nodes"])
    assert set(drawn["labels"]) - {""} == set(HOSTILE)
    assert any(words.startswith(f"{HOSTILE[0]} The proof was skipped") for words in drawn["nodes"])


def test_mermaid_shows_the_marks_and_a_games_frame(mermaid, tmp_path):
    nodes = mermaid(as_mermaid(*checked(tmp_path, FAULTY)))["nodes"]
    assert {"throne (never reached)", "start (dead end)", "Bolt the door (soft-lock)", "Out (win)"} <= set(nodes)
    assert {"Travel", "All Aboard (win)"} <= set(mermaid(as_mermaid(*depot(), pages_only=True))["nodes"])
