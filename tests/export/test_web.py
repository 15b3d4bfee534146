"""What the web export writes, short of opening it in a browser."""

import base64
import itertools
import json
import random
import re

import pytest

from bookc import Game
from bookc.cli.render.narrator import Narrator
from bookc.export.web.scripts import bundle
from bookc.export.web.worded import paired, worded
from bookc.runtime.messages import wording
from bookc.runtime.messages.events import as_json
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import Memory
from bookc.runtime.persistence import book_json
from bookc.runtime.session import map_layout
from tests.export.books import KILN, shipped
from tests.export.web import PNG, STATIC, data_in, exported, node, run_script, shipped_page
from tests.support import FERRY, ROOT, compiled, in_entry

BOARD = KILN.read_text(encoding="utf-8")


def test_a_story_is_carried_as_it_was_compiled():
    assert data_in(shipped_page("ferry.book"))["book"] == json.loads(book_json.dumps(shipped("ferry.book")[1].book))


def test_the_same_book_gives_the_same_page_wherever_it_is(tmp_path):
    (tmp_path / "ferry.book").write_text(FERRY, encoding="utf-8")
    assert exported(tmp_path) == shipped_page("ferry.book")


def test_every_module_is_bundled_and_none_can_end_its_script():
    script = bundle("page/main.mjs")
    modules = {path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.mjs")}
    assert set(re.findall(r'^modules\["(.*)"\] =', script, re.MULTILINE)) == modules
    assert not re.search(r"^(import|export) |</script|<!--", script, re.MULTILINE | re.IGNORECASE)


@pytest.mark.parametrize(
    "effect",
    [
        "active takes heat wounds",
        "active takes 1000000 * heat - cold toxic wounds",
        "active takes count spark + heat - cold + 1 wounds",
        "active heals 2 * (heat - cold) + count spark",
        "active heals count spark - (heat + cold) - half of (heat + 1) rounded up + cold",
        "active heals half of (count spark + 3 * (heat + cold)) rounded down",
        "encounter heat spark, cold spark per player\n      bonus -1 melee if cold > heat",
    ],
)
def test_wording_with_blanks_reads_as_the_narrators_does_for_every_number(effect):
    source = BOARD.replace("active takes heat wounds", effect).replace(
        "flag stirred", "counter cold -2..2\nflag stirred"
    )
    book = compiled(source.replace('"Spark"', '"Spark 1 -1 + - 1000000000000000000000000000001"'))
    (stoke,) = (action for page in book.pages for action in page.actions if action.label == "Stoke")
    written = dict(paired(book, worded(book)))
    effects = [node for node, _ in paired(stoke, written[stoke]) if isinstance(node, m.Do)]
    states = [{"heat": heat, "cold": cold, "players": 2} for heat, cold in itertools.product(range(-2, 3), repeat=2)]
    filled = run_script(
        """import { fill } from "STATIC/player/prose.mjs";
        import { Memory } from "STATIC/player/memory.mjs";
        const [wordings, states] = given;
        const memories = states.map((state) => new Memory(Object.entries(state)));
        console.log(JSON.stringify(wordings.flatMap((wording) => memories.map((memory) => fill(wording, memory)))));""",
        [[written[do]["said"] for do in effects], states],
    )
    assert filled == [wording.sentence(do.effect, book, Memory(state)) for do in effects for state in states]
    assert len(set(filled)) >= 5


def drawn(laid_out):
    return {
        "markers": {letter: list(spot.markers) for letter, spot in laid_out.spots.items()},
        "borders": {"".join(sorted(pair)): kind for pair, kind in laid_out.borders.items()},
    }


@pytest.mark.parametrize("name", ["comanauts", "aftermath"])
def test_maps_and_choices_stand_as_the_terminal_shows_them(name):
    book, narrator, chance = shipped(name)[1].book, Narrator(), random.Random(5)
    game, answers, expected = Game(book, seed=5), [], []
    while len(answers) < 400 and (question := game.question):
        page = next(page for page in book.pages if page.id == game.page)
        choices = [choice.answer for choice in narrator.choices(game, question) if isinstance(choice.answer, str)]
        maps = [map_layout.of_page(game, page, page.map)] if page.map else []
        travel = [map_layout.of_travel(game, map) for map in book.board.travel]
        maps += sorted(travel, key=lambda each: all("party" not in spot.markers for spot in each.spots.values()))
        expected.append({"maps": list(map(drawn, maps)), "choices": choices})
        resorts = question.last_resorts or [False] * len(question.answers)
        going_on = [a for a, last in zip(question.answers, resorts, strict=True) if not last and a != "end campaign"]
        answers.append(chance.choice(going_on or ["wrong"]))
        game.answer(answers[-1])
    shown = run_script(
        """import { Game } from "STATIC/player/game.mjs";
        import { choicesOf } from "STATIC/page/choices.mjs";
        import { Table } from "STATIC/page/table.mjs";
        const game = new Game(given.book, { seed: 5 });
        const drawn = ({ map, markers, borders }) => {
          const letter = (id) => map.spaces.find((space) => space.id === id).letter;
          return {
            markers: Object.fromEntries(map.spaces.map(({ id }) => [letter(id), markers[id]])),
            borders: Object.fromEntries(borders.map((b) => [[letter(b.one), letter(b.other)].sort().join(""), b.kind])),
          };
        };
        console.log(JSON.stringify(given.answers.map((answer) => {
          const table = new Table(given.narration, game), maps = [table.layout, ...table.travel].filter(Boolean);
          const shown = { maps: maps.map(drawn), choices: choicesOf(game, table).map(({ answer }) => answer) };
          game.answer(answer);
          return shown;
        })));""",
        data_in(shipped_page(name)) | {"answers": answers},
    )
    assert shown == expected
    assert len({json.dumps(each["maps"]) for each in expected}) > 8


def test_a_packs_cards_count_toward_the_campaign():
    narration = data_in(shipped_page("comanauts"))["narration"]
    demons = {card["id"] for card in narration["cards"] if card["kind"] == "demon"}
    assert {tick["card"] for tick in narration["campaign"][0]["ticks"]} == demons
    assert any(":" in demon for demon in demons)


def test_a_book_and_a_pack_keep_their_own_pictures_of_one_name(tmp_path):
    files = {
        "book/story.book": BOARD.replace("> Bricks tick as they warm.", 'picture "a.png" "Bricks"').encode(),
        "book/a.png": PNG,
        "pack/pack.book": b'pack more\n  for "Comanauts"\nextend page oven\n  on critical: picture "a.png" "Soot"\n',
        "pack/a.png": b"<svg/>",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    page, shown = exported(tmp_path / "book", packs=[tmp_path / "pack"]), {}
    pictures = dict(data_in(page)["pictures"])

    def note(node):
        if node.get("op") == "picture":
            shown[node["description"]] = pictures[node["path"]]

    json.loads(json.dumps(data_in(page)["book"]), object_hook=note)
    assert shown == {
        "Bricks": f"data:image/png;base64,{base64.b64encode(PNG).decode()}",
        "Soot": f"data:image/svg+xml;base64,{base64.b64encode(b'<svg/>').decode()}",
    }


def test_a_module_plays_under_node(tmp_path):
    (tmp_path / "book.book").write_text(BOARD.replace('"Comanauts"', '"*/ ${x} \u2028 `"'), encoding="utf-8")
    (tmp_path / "book.mjs").write_text(exported(tmp_path, ".mjs"), encoding="utf-8")
    events = run_script(
        """const { Game, book } = await import(given);
        console.log(JSON.stringify(new Game(book, { seed: 9 }).answer("3 players")));""",
        (tmp_path / "book.mjs").as_uri(),
    )
    expected = Game(compiled(BOARD), seed=9).answer("3 players")
    assert events == json.loads(json.dumps(list(map(as_json, expected))))


def test_the_guides_example_runs(tmp_path):
    guide = (ROOT / "docs" / "frontends.md").read_text(encoding="utf-8")
    example, printed = re.search(r"```js\n(.*?)```\n.*?```text\n(.*?)```", guide, re.DOTALL).groups()
    (tmp_path / "ferry.mjs").write_text(exported(ROOT / "books" / "ferry.book", ".mjs"), encoding="utf-8")
    (tmp_path / "example.mjs").write_text(example, encoding="utf-8")
    result = node(tmp_path / "example.mjs")
    assert result.stdout == printed, result.stderr


def test_the_player_refuses_what_it_cannot_play():
    story = json.loads(book_json.dumps(compiled(FERRY)))
    refusals = run_script(
        """import { Game } from "STATIC/player/game.mjs";
        const refusal = (book) => { try { new Game(book); } catch (error) { return String(error); } };
        console.log(JSON.stringify(given.map(refusal)));""",
        [story, story | {"version": book_json.VERSION + 1}, None, json.loads(book_json.dumps(compiled(BOARD)))],
    )
    assert refusals[0] is None
    for refusal, cause in zip(refusals[1:], ("newer bookc", "isn't a compiled book", "needs its wording"), strict=True):
        assert refusal.startswith("FormatError: ") and cause in refusal


def test_the_player_gives_up_on_a_very_long_loop():
    source = in_entry("read spin", "counter n 0..1000000\nentry spin\n  raise n\n  if n < 1000000: goto spin")
    stuck = run_script(
        'import { Game } from "STATIC/player/game.mjs"; console.log(JSON.stringify(new Game(given).stuck));',
        worded(compiled(source)),
    )
    assert stuck["message"] == "play hit the limit of 1,000,000 steps without a question, in `spin`"
