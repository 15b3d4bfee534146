"""The Aftermath frame as instructions: missions, travel, the Colony Phase and goals."""

from collections.abc import Iterator
from dataclasses import replace

from bookc.compiler.board.draft import Draft, DraftPage
from bookc.compiler.games.aftermath.frame import outlasts_the_win
from bookc.export.job import Job
from bookc.export.pdf.board import DEPARTING, NOTING, BoardBook, OwnCard, is_side
from bookc.export.pdf.manuscript import (
    Chapter,
    Json,
    Line,
    Spans,
    case,
    do,
    go_to,
    joined,
    plain,
    read,
    row,
    strong,
    term,
    way,
)
from bookc.export.pdf.maps import PrintedSpace
from bookc.export.pdf.writer import GO_BACK, Setting, with_terms
from bookc.export.pieces.kit import Kit
from bookc.games.aftermath.printed_pieces import kit_of
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m

_LEAVING = (v.effects.TRAVEL, v.effects.END_GAME)
_SUITS = {
    "Strength": ("red", "weight"),
    "Agility": ("green", "feather"),
    "Resistance": ("blue", "shield"),
    "Instinct": ("yellow", "eye"),
    "Heroic": ("white", "star"),
    "Threat": ("black", "claws"),
}


class AftermathBook(BoardBook):
    def __init__(self, job: Job, draft: Draft) -> None:
        super().__init__(job, draft)
        self.missions = draft.of_kind("mission")
        self.mains = [card for card in self.missions if not is_side(card)]
        self.heroes = [card for card in draft.of_kind("character") if card.its(v.properties.GOAL)]
        self.locations = {space.id for map in draft.travel for space in map.spaces}
        self.briefings = Chapter("M", "Missions", "Read one when you have chosen it")
        add = self.frame.add
        self.setup, self.choosing, self.travel = add("A new game"), add("Choosing missions"), add("Travel")
        self.success, self.failure = add("The mission succeeds"), add("The mission fails")
        self.ended, self.end_game = add("The mission is over"), add("The end of a game")
        self.losing, self.won = add("The colony fails"), add("The campaign is won")
        self.over = self.record.box("mission over", "game")
        self.plays_on = draft.feature(v.properties.PLAY_ON) is not None
        self.outlasts_the_win = outlasts_the_win(draft)

    def settings(self) -> Json:
        prizes = (each for each in self.draft.features if each.row in (v.properties.PRIZES, v.properties.PRIZE))
        said = [wording.sentence(each, self.book) for each in prizes]
        if not self.draft.rows_used.isdisjoint((v.properties.ADDS_ENEMIES, v.properties.ADDS_ENCOUNTERS)):
            said.append("Keep the cards that a discovery adds out of their decks until you have retrieved it.")
        return {**super().settings(), "prizes": " ".join(said)}

    def own_cards(self) -> Iterator[OwnCard]:
        values = self.draft.settings["card_values"]
        for title, (suit, glyph) in _SUITS.items():
            for value in values if isinstance(values, tuple) else (values,):
                yield OwnCard("action", title, 1, str(value), suit, tags=suit, glyph=glyph)
        says = "Discard this, and roll the black die against the page's calamity."
        yield OwnCard("action", "Calamity", self.draft.setting("calamity_cards"), "!", "black", says, glyph="bolt")

    def kit(self) -> Kit:
        return kit_of(self.draft, self.book)

    def arrival(self, page: DraftPage) -> list[Line]:
        for map in (map for map in self.draft.travel if any(space.id == page.id for space in map.spaces)):
            self.pages[page].kicker = map.title or ""
            return [plain("Move the party marker here on the travel map.")]
        return []

    def frame_rows(self, page: DraftPage) -> list[Line]:
        return [
            row([v.events.FAILURE.says, " (if ", self.over, " is empty)"], self.failure),
            row([v.events.CAMPAIGN_LOST.says], self.losing),
        ]

    def ending(self, result: m.Result | None, title: str | None) -> list[Line]:
        purpose = "To play on" if self.plays_on else "If your goals have won the campaign, and you wish to play on"
        onward = [self._next_game(purpose)] if self.outlasts_the_win and result == "win" else []
        return [*super().ending(result, title), *onward]

    def _next_game(self, purpose: str) -> Line:
        return do(f"{purpose}, wipe all of the record sheet but “The campaign”, and go to ", self.setup, ".")

    def leaves(self, statement: m.Statement) -> bool:
        return statement.effect.row in _LEAVING if isinstance(statement, m.Do) else super().leaves(statement)

    def change(self, statement: m.Put | m.Store, setting: Setting) -> list[Line]:
        lines = super().change(statement, setting)
        if isinstance(statement, m.Store) and (statement.verb, statement.variable) == ("raise", self._id("clue")):
            return case(["If ", self.record.box("clue has risen", "game"), " is empty:"], [do("Tick it."), *lines])
        return lines

    def _id(self, builtin: str) -> str:
        return self.draft.builtins[builtin].id

    def effect(self, statement: m.Do, setting: Setting) -> list[Line]:
        effect = statement.effect
        if effect.row == v.effects.CHOOSE_MISSION:
            return [do("Choose your missions: read ", self.choosing, " and come back.")]
        if effect.row in _LEAVING:
            return [self.turn(self.travel if effect.row == v.effects.TRAVEL else self.end_game, setting.turning)]
        if effect.row not in (v.effects.MISSION_SUCCEEDS, v.effects.MISSION_FAILS):
            return super().effect(statement, setting)
        succeeds, card = effect.row is v.effects.MISSION_SUCCEEDS, self.draft.cards.get(effect.name("mission"))
        needs: list[Spans] = [["you are on the mission ", term(card.title)] if card else ["you have a main mission"]]
        places = {
            at.name("page") if (at := each.its(v.properties.AT)) else "" for each in ([card] if card else self.mains)
        }
        if succeeds and places & self.locations and not (card and places == {setting.page}):
            needs.append(["the party is at its location" + ("" if places <= self.locations else " (if it has one)")])
        if card and is_side(card):
            news = self.heard(v.events.SUCCESS if succeeds else v.events.FAILURE, [card], sure=True)
            lines = [do("Rub out your ", term("side mission"), "."), *(self._complete(card) if succeeds else [])]
            lines += case(["Once this entry is over:"], news) if news else []
        else:
            needs.append([self.over, " is empty"])
            lines = [self.turn(self.success if succeeds else self.failure, setting.turning)]
        return case(["If ", *joined(needs, " and "), ":"], lines)

    def _complete(self, mission: m.Card) -> list[Line]:
        return [do("Tick ", term(mission.title), " among the ", term("missions complete"), ".")]

    def write_frame(self) -> list[Chapter]:
        self._write_record()
        self._write_setup()
        self._write_choosing()
        self._write_travel()
        self._write_outcomes()
        self._write_end_of_game()
        return [self.briefings]

    def _write_record(self) -> None:
        draft, record = self.draft, self.record
        for name in (*draft.game.dials, "clue"):
            dial = draft.builtins[name]
            assert isinstance(dial, m.Counter)
            high = min(dial.high, draft.setting("population_cap")) if name == "population" else dial.high
            starts = min(high, draft.setting(f"starting_{name}")) if name != "clue" else 0
            if name == "population" and v.effects.RAISE_CAP in draft.rows_used:
                record.add_blank("campaign", "population cap", f"{high} at first")
                high = dial.high
            record.keep(replace(dial, high=high, starts=starts, lasts="game" if name == "time" else "campaign"))
        record.add_ticks("campaign", "missions complete", [card.title for card in self.missions])
        record.add_ticks("campaign", "goals complete", [card.title for card in self.heroes])
        record.add_blank("game", "main mission")
        record.add_blank("game", record.name(self._id("allowance")))
        record.add_blank("game", "side mission")

    def _write_setup(self) -> None:
        draft, begun = self.draft, self.record.box("campaign begun", "campaign")
        later = draft.feature(v.properties.LATER_GAMES)
        opening = [self.turn(self.start_of(later.name("page")))] if later else [read(self.choosing), go_to(self.travel)]
        self.setup.lines += [
            do("Set ", self.words.name(self._id("players")), " on the record sheet to the number of characters."),
            self.direction(v.directions.SET_UP),
            do("Put the party marker on the start of the travel map."),
            *case(["If ", begun, " is empty:"], [do("Tick it."), self.turn(self.passage_of[draft.start or ""])]),
            *case(["Otherwise:"], opening),
        ]

    def _write_choosing(self) -> None:
        sides = [card for card in self.missions if is_side(card)]
        near = " It must be on the same travel map." if len(self.draft.travel) > 1 else ""
        lines = self.choosing.lines
        lines += [Line("ask", [strong("Choose a main mission."), " Read it and come back."])]
        lines += map(self._mission_row, self.mains)
        if sides:
            lines += [Line("ask", [strong("Choose a side mission,"), f" if any is open.{near} Read it and come back."])]
            lines += map(self._mission_row, sides)
        lines.append(GO_BACK)

    def _mission_row(self, card: m.Card) -> Line:
        needs: list[Spans] = [] if card.its(v.properties.REPEAT) else [["if not complete"]]
        if (available := card.its(v.properties.AVAILABLE)) and isinstance(
            condition := available.get("if"), m.Condition
        ):
            needs.append(["if ", *self.words.condition(condition)])
        passage, at, allowance = (
            self.briefings.add(card.title, origin=card.id),
            card.its(v.properties.AT),
            card.its(v.properties.ALLOWANCE),
        )
        passage.lines += [
            Line("ask", [strong("Goal: "), goal.phrase.name("goal")]) for goal in card.having(v.properties.GOAL)
        ]
        passage.lines += [do("Location: ", *self.destination(self.start_of(at.name("page"))), ".")] if at else []
        if is_side(card):
            passage.lines.append(do("Write this as your ", term("side mission"), "."))
        else:
            days = (allowance and allowance.number("allowance")) or 0
            name = self.words.name(self._id("allowance"))
            passage.lines.append(
                do(
                    "Write this as your ",
                    term("main mission"),
                    ", with an ",
                    name,
                    f" of {days}. Rub out ",
                    self.over,
                    ".",
                )
            )
            if at and len(self.draft.travel) > 1:
                passage.lines.append(do("If the party is on another travel map, move it to the start of this one."))
        setup = tuple(statement for feature in card.having(v.properties.SETUP) for statement in feature.body)
        self.write((*card.text, *setup), Setting(passage, GO_BACK, "depends"))
        return row(with_terms([strong(card.title)], needs), passage)

    def _write_travel(self) -> None:
        draft, lines = self.draft, self.travel.lines
        for map in draft.travel:
            spots = {
                space.id: PrintedSpace(
                    draft.title_of_page(space.id), space.markers, self.destination(self.start_of(space.id))[0]
                )
                for space in map.spaces
            }
            self.draw(self.frame, map, spots)
        lines.append(
            way(
                "Move the party marker across one border of the travel map that isn't a wall, a gap or a locked door, "
                "and turn to that location's page."
            )
        )
        batteries, rides = m.Number(draft.setting("travel_batteries")), []
        for card in self.mains:
            at, fast, vehicle = (
                card.its(v.properties.AT),
                card.its(v.properties.FAST_TRAVEL),
                card.its(v.properties.VEHICLE_TRAVEL),
            )
            for name, goal, time in (("Fast", fast and at, fast and fast.get("time")), ("Vehicle", vehicle, None)):
                if goal:
                    steps = [
                        self.direction(v.directions.RIDE, batteries=batteries, time=time),
                        self.turn(self.start_of(goal.name("page"))),
                    ]
                    rides += case([strong(f"{name} travel"), " on the mission ", term(card.title), ":"], steps)
        lines += [Line("ask", ["Or, while ", self.over, " is empty:"]), *rides] if rides else []

    def _write_outcomes(self) -> None:
        for passage, event in ((self.success, v.events.SUCCESS), (self.failure, v.events.FAILURE)):
            passage.lines += [NOTING, do("Tick ", self.over, ".")]
            for card in self.mains:
                steps = [
                    *(self._complete(card) if event is v.events.SUCCESS else []),
                    *self.heard(event, [card], sure=True),
                ]
                passage.lines += case(["If your main mission is ", term(card.title), ":"], steps) if steps else []
            passage.lines += [*self.heard(event, [None]), go_to(self.ended)]
        colony_phase = self.direction(v.directions.COLONY_PHASE, allowance=m.Count(self._id("allowance")))
        self.ended.lines += [self.direction(v.directions.MISSION_CARDS)] * self.draft.cards_hear(v.events.MISSION_END)
        self.ended.lines += [*self.heard(v.events.MISSION_END, [None, *self.draft.cards.values()]), *DEPARTING]
        self.ended.lines += case(["Otherwise:"], [colony_phase, go_to(self.end_game)])

    def _write_end_of_game(self) -> None:
        lines, owners = self.end_game.lines, [None, *self.missions]
        lines += case(["If population or morale is 0:"], [read(self.losing)])
        for hero in self.heroes:
            condition = hero.having(v.properties.GOAL)[0].phrase.get("if")
            assert isinstance(condition, m.Condition)
            credit = do("Tick ", term(hero.title), " among the ", term("goals complete"), ".")
            lines += case(["If ", *self.words.condition(condition), ":"], [credit])
        enough: Spans = [f"If {self.draft.setting('goal_target')} or more goals are complete"]
        if self.outlasts_the_win:
            told = self.record.box("campaign won", "campaign")
            enough = [*enough, " and ", told, " is empty"]
            self.won.lines.append(do("Tick ", told, "."))
        lines += case([*enough, ":"], [go_to(self.won)])
        lines += case(["Otherwise:"], [*self.ending(None, "The game is over"), self._next_game("To play again")])
        self.won.lines += [NOTING, *self.heard(v.events.CAMPAIGN_WON, owners), *DEPARTING]
        self.won.lines += case(["Otherwise:"], self.ending("win", "The campaign is won"))
        lost = self.frame.add("The campaign is lost")
        lost.lines += [NOTING, *self.heard(v.events.CAMPAIGN_LOST, owners), *DEPARTING]
        lost.lines += case(["Otherwise:"], self.ending("loss", "The campaign is lost"))
        refill = self.direction(v.directions.INFINITE_LIVES, level=m.Number(self.draft.setting("infinite_lives")))
        self.losing.lines += [Line("ask", [strong("Choose one.")]), row([strong("Accept the loss")], lost)]
        self.losing.lines += [
            row([strong("Use infinite lives")]),
            replace(do(*refill.spans, " Go back, and play on."), depth=1),
        ]
