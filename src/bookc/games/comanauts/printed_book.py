"""The Comanauts frame as instructions: the secret draw, the Nexus, clues, totems and stickers."""

from collections.abc import Iterator

from bookc.compiler.board.draft import Draft, DraftPage, event_of
from bookc.export.job import Job
from bookc.export.pdf.board import DEPARTING, NOTING, BoardBook, OwnCard
from bookc.export.pdf.manuscript import (
    Chapter,
    Json,
    Line,
    Panel,
    Spans,
    case,
    do,
    go_to,
    indented,
    joined,
    plain,
    row,
    strong,
    term,
    way,
)
from bookc.export.pdf.numbering import book_files
from bookc.export.pdf.seals import Seals
from bookc.export.pdf.writer import GO_BACK, Setting, Writer
from bookc.export.pieces.kit import Kit
from bookc.games.comanauts.printed_pieces import kit_of
from bookc.runtime import vocabulary as v
from bookc.runtime.games.comanauts.spec import campaign_target
from bookc.runtime.model import book as m

_VITAL_SIGNS = {
    "Stable": ("~", "green", "Nothing happens.", "pulse"),
    "Critical": ("!", "red", "If it is the first on this page, read the page's entry for it.", "spikes"),
    "Flatline": ("—", "black", "The game is lost.", "flat"),
}


class ComanautsBook(BoardBook):
    def __init__(self, job: Job, draft: Draft) -> None:
        super().__init__(job, draft)
        self.zones, self.demons = draft.of_kind("comazone"), draft.of_kind("demon")
        self.zone_of = {its.name("demon"): zone for zone in self.zones if (its := zone.its(v.properties.DEMON))}
        self.seals = self.words.seals = Seals(self.demons, job.printing.seed, book_files(job))
        self.target = campaign_target(draft.numbers, len(self.zones))
        self.secrets = Chapter("C", "Clues and Secrets", "Read only the one that you are sent to", shuffled="always")
        add = self.frame.add
        self.setup, self.nexus, self.clue = add("A new game"), add("The Nexus"), add("Revealing a clue")
        self.totem, self.victory, self.won = add("Using a totem"), add("The Prime falls"), add("After a victory")
        self.lost, self.between = add("The game is lost"), add("Between games")
        self.passage_of[f"{draft.nexus}.start"] = self.nexus
        self._unmasked: dict[str, list[Line]] = {}
        self._effects_anywhere = draft.effects_on(None)
        self._entrances = self._pages_entered_from_outside()

    def settings(self) -> Json:
        return {**super().settings(), "campaign_target": self.target}

    def own_cards(self) -> Iterator[OwnCard]:
        for title, (sign, suit, says, glyph) in _VITAL_SIGNS.items():
            copies = self.draft.setting(f"{title.lower()}_signs")
            yield OwnCard("vital sign", title, copies, sign, suit, says, glyph=glyph)

    def kit(self) -> Kit:
        return kit_of(self.draft)

    def seal_cards(self) -> Iterator[Json]:
        for demon, zone in self.zone_of.items():
            title, code = self.draft.cards[demon].title, self.seals.codes[demon]
            yield {"id": demon, "title": title, "tags": zone.title, "code": code}

    def _pages_entered_from_outside(self) -> set[str]:
        draft = self.draft
        page_of = {entry.id: page for page in draft.pages for entry in page.entries}
        pages = {phrase.name("page") for card in draft.cards.values() for phrase in _ways_in(card)}
        inside: set[m.Statement] = set()
        for page in draft.pages:
            statements = draft.statements([*(e.body for e in page.entries), *(t.body for t in page.triggers)])
            inside |= {
                link
                for link in statements
                if isinstance(link, m.Link) and link.entry in page_of and page_of[link.entry].comazone == page.comazone
            }
        entries = (entry.body for entry in (*draft.shared, *(e for page in draft.pages for e in page.entries)))
        links = (s for s in (*draft.statements(entries), *self.statements_outside_entries()) if isinstance(s, m.Link))
        targets = [link.entry for link in links if link not in inside] + [draft.start or ""]
        return pages | {page_of[entry].id for entry in targets if entry in page_of}

    def arrival(self, page: DraftPage) -> list[Line]:
        if not page.comazone:
            return []
        self.pages[page].kicker = self.draft.cards[page.comazone].title
        if page.id not in self._entrances:
            return []
        entering = self.direction(v.directions.ENTER, comazone=page.comazone).spans
        return [
            plain(
                "Unless you come straight from a page of this comazone: ",
                *entering,
                " Wipe “This comazone”, and write its name.",
            )
        ]

    def frame_rows(self, page: DraftPage) -> list[Line]:
        has_hole = any(event_of(trigger).row == v.events.INNER_CHILD for trigger in self.draft.triggers_on(page))
        usable = has_hole or any(totem.its(v.properties.USED_AT) for totem in self.draft.of_kind("totem"))
        totem = [row([v.directions.TOTEM.says], self.totem)] if usable and self.draft.of_kind("totem") else []
        effects = (*self.draft.effects_on(page), *self._effects_anywhere)
        victory = [row(["The Prime is defeated"], self.victory)] if any(e.effect.name("demon") for e in effects) else []
        return [*victory, *totem, row([v.directions.GAME_LOST.says], self.lost)]

    def change(self, statement: m.Put | m.Store, setting: Setting) -> list[Line]:
        lines, insight = super().change(statement, setting), self.draft.builtins["insight"].id
        if statement.variable != insight or (isinstance(statement, m.Store) and statement.verb == "lower"):
            return lines
        price = self.draft.setting("insight_per_clue")
        return [do(*lines[0].spans, f" For every {price} you have, spend {price}, read ", self.clue, " and come back.")]

    def effect(self, statement: m.Do, setting: Setting) -> list[Line]:
        if statement.effect.row == v.effects.REVEAL_CLUE:
            return [do("Reveal a clue: read ", self.clue, " and come back.")]
        return super().effect(statement, setting)

    def unmasking(self, demon: str) -> list[Line]:
        if not demon:
            return []
        if demon not in self._unmasked:
            prime, lesser = self.secrets.add(origin=demon), self.secrets.add(origin=demon)
            prime.lines += [self.direction(v.directions.PRIME, demon=demon)]
            prime.lines += [do("When it falls, read ", self.victory, " at once, and no other entry."), GO_BACK]
            lesser.lines += [self.direction(v.directions.NOT_PRIME, demon=demon), GO_BACK]
            asked = self.words.condition(m.Is(self.draft.builtins["prime"].id, demon, self.draft.at))
            self._unmasked[demon] = [do("If ", *asked, ", read ", prime, "; if not, ", lesser, ". Then come back.")]
        return self._unmasked[demon]

    def ending(self, result: m.Result | None, title: str | None) -> list[Line]:
        return [*super().ending(result, title), go_to(self.between)]

    def write_frame(self) -> list[Chapter]:
        self._write_record()
        self._write_setup()
        self._write_nexus()
        self._write_totems()
        self._write_codes()
        self.clue.lines += [
            do("Pick at random one of the ", term("clues"), " that isn't ticked, and tick it. If all are, go back."),
            do("Take a totem of your choice from the totem deck."),
            way("Find that clue under the Prime's code in “The codes”, and go to it. If none, go back."),
        ]
        self.victory.lines.append(way("Find the ending under the Prime's code in “The codes”, and go to it."))
        won = [NOTING, *self.heard(v.events.CAMPAIGN_WON, [None]), *DEPARTING]
        won += case(["Otherwise:"], Writer.ending(self, "win", "The campaign is won"))
        self.won.lines += case([f"If you have {self.target} or more ", term("stickers"), ":"], won)
        self.won.lines += case(["Otherwise:"], self.ending("win", "The Prime is defeated"))
        self.lost.lines += self.ending("loss", None)
        self.between.lines += [
            *case([f"If you have {self.target} or more ", term("stickers"), ":"], [do("The campaign is won.")]),
            *case(["Otherwise:"], [do("Wipe all of the record sheet but “The campaign”."), go_to(self.setup)]),
        ]
        return [self.secrets]

    def _write_record(self) -> None:
        record, titles = self.record, [zone.title for zone in self.zones]
        record.add_ticks("campaign", "stickers", [zone.title for zone in self.zone_of.values()])
        record.add_ticks("game", "the Nexus", titles)
        record.add_blank("game", "start", "the comazone that you enter first")
        record.add_blank("game", "the Prime's code")
        record.add_ticks("game", "clues", [str(n + 1) for n in range(self.draft.setting("clues_per_demon"))])
        record.keep(self.draft.builtins["insight"])
        record.add_blank("comazone", record.name(self.draft.builtins["comazone"].id))

    def _write_setup(self) -> None:
        draft, size = self.draft, min(self.draft.setting("nexus_size"), len(self.zones))
        self.setup.lines += [
            do("Set ", self.words.name(draft.builtins["players"].id), " on the record sheet."),
            do(
                f"Shuffle the comazone cards that have no sticker, and deal {size} face up. Tick them as ",
                term("the Nexus"),
                ". Their totems are the totem deck.",
            ),
            do("Pick one of them at random, and write it as the ", term("start"), "."),
            do(
                "Take the seals of the others, looking only at their names. (If there is no other, take the start's.) "
                "Turn them over and mix them with your eyes shut. Draw one: it is the Prime. Put the rest away unread."
            ),
            do(
                "Write down ",
                term("the Prime's code"),
                ", and never turn its seal over. Its ",
                term("keys"),
                " are in “The codes”, at the end of this part.",
            ),
            self.direction(v.directions.SET_UP),
        ]
        if draft.start:
            begun = self.record.box("campaign begun", "campaign")
            self.setup.lines += case(
                ["If ", begun, " is empty:"], [do("Tick it."), self.turn(self.passage_of[draft.start])]
            )
            self.setup.lines += case(["Otherwise:"], [go_to(self.nexus)])
        else:
            self.setup.lines.append(go_to(self.nexus))

    def _write_nexus(self) -> None:
        dreaming = self.record.box("in the dream", "game")
        self.nexus.lines += [
            do("Lift your avatars off the map. Read about the comazones in the Nexus, and think over your clues."),
            *case(["If ", dreaming, " is empty:"], [do("Tick it, and turn to the page of the ", term("start"), ".")]),
            *case(["Otherwise:"], [do("Choose any comazone in the Nexus, and turn to its page.")]),
        ]
        for zone in self.zones:
            start = self.start_of(zone.having(v.properties.START)[0].phrase.name("page"))
            self.nexus.lines.append(row([strong(zone.title)], self.destination(start)[0]))
            self.nexus.lines += indented(self.lines(zone.text, Setting(None)))

    def _write_totems(self) -> None:
        self.totem.lines.append(
            do("The totem must be equipped, and goes back to its deck. ", "When this turn ends, turn to its page.")
        )
        for zone in self.zones:
            if its := zone.its(v.properties.TOTEM):
                totem = self.draft.cards[its.name("totem")]
                page = (totem.its(v.properties.LEADS_TO) or zone.having(v.properties.START)[0].phrase).name("page")
                where = (
                    f"a space marked {at.name('marker')}"
                    if (at := totem.its(v.properties.USED_AT))
                    else "a rabbit hole"
                )
                self.totem.lines.append(
                    row([strong(totem.title), f" (at {where})"], self.destination(self.start_of(page))[0])
                )

    def _write_codes(self) -> None:
        lines: list[Line] = []
        for id in sorted(self.zone_of, key=self.seals.codes.__getitem__):
            demon, count = self.draft.cards[id], self.draft.setting("clues_per_demon")
            bodies = [clue.body for clue in demon.having(v.properties.CLUE)][:count]
            clues = [
                self.write(body, Setting(self.secrets.add(origin=(id, "clue")), GO_BACK, "depends")) for body in bodies
            ]
            story = tuple(statement for ending in demon.having(v.properties.ENDING) for statement in ending.body)
            sticker = [do("Tick ", term(self.zone_of[id].title), " among the ", term("stickers"), "."), go_to(self.won)]
            ending = self.secrets.add(origin=(id, "ending"))
            self.write(story, Setting(ending, go_to(self.won), "noted"), sticker.copy)
            keys: list[Spans] = [
                [f"{key}:\u00a0", strong(str(digit))] for key, digit in enumerate(self.seals.digits(id), 1)
            ]
            listed: list[Spans] = [[f"{number}:\u00a0", clue] for number, clue in enumerate(clues, 1)]
            lines += [row([strong(self.seals.codes[id])], "ending ", ending)]
            lines += indented([plain(term("keys"), "\u2003", *joined(keys, "\u2003"))])
            lines += indented([plain(term("clues"), "\u2003", *joined(listed, "\u2003"))])
        # Not in part C, where an eye that looked for its code would fall on the clues.
        self.frame.panels.append(Panel("The codes", lines))


def _ways_in(card: m.Card) -> list[m.Phrase]:
    return [feature.phrase for feature in (*card.having(v.properties.START), *card.having(v.properties.LEADS_TO))]
