"""The action deck: hands, calamities and the threat track."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bookc.runtime.games.aftermath import colony
from bookc.runtime.games.aftermath.pieces import (
    BLACK,
    CALAMITY,
    COLOR_OF,
    WHITE,
    Character,
    ColonyTable,
    color,
    parts_of,
)
from bookc.runtime.table.rules import hands
from bookc.runtime.table.scripting import reporting
from bookc.runtime.table.state import modifiers
from bookc.runtime.table.state.context import Happening
from bookc.runtime.table.state.decisions import Option, Play
from bookc.runtime.table.state.pieces import Held


def all_cards(table: ColonyTable) -> Counter[str]:
    values = table.index.numbers("card_values")
    cards = [f"{suit} {value}" for suit in (*COLOR_OF.values(), WHITE, BLACK) for value in values]
    return Counter(cards + [CALAMITY] * table.setting("calamity_cards"))


def cards_in_play(table: ColonyTable) -> Iterator[str]:
    state = table.state
    yield from (*table.secrets.deck, *state.discards, *state.threat, *state.unplaced, *state.aside)
    yield from state.task.committed if state.task else ()
    yield from (card for character in state.heroes for card in character.hand)


def resolution_die(table: ColonyTable, what: str = "own roll") -> int:
    faces = table.index.numbers("resolution_die")
    return faces[table.pick(what, faces)]


def hand_size(table: ColonyTable, character: Character) -> int:
    return max(0, table.setting("hand_size") + modifiers.bonus(table, character, "cards"))


def play(table: ColonyTable, character: Character, cards: Sequence[str]) -> None:
    discard(table, character, cards)
    hands.note_spent(table, character, parts_of(cards))


def discard(table: ColonyTable, character: Character, cards: Sequence[str]) -> None:
    for card in cards:
        if card in character.hand:
            character.hand.remove(card)
            table.state.discards.append(card)
        else:
            table.state.played.append(next(held for held, name in _stand_ins(table, character) if name == card).serial)


def playable(table: ColonyTable, character: Character) -> list[str]:
    """The hand, and the held cards that can be played with it."""
    if not table.index.playable:
        return character.hand
    return [*character.hand, *(name for _, name in _stand_ins(table, character))]


def _stand_ins(table: ColonyTable, character: Character, played: bool = False) -> list[tuple[Held, str]]:
    names, spent = table.index.playable, table.state.played
    usable = (held for held in character.held if held.equipped and held.card in names)
    return [(held, names[held.card]) for held in usable if (held.serial in spent) == played]


def take_back(table: ColonyTable, character: Character, card: str) -> Play[bool]:
    """From the discards, or the deck if they have been shuffled into it since."""
    if held := next((held for held, name in _stand_ins(table, character, played=True) if name == card), None):
        table.state.played.remove(held.serial)
        return True
    for pile in (pile for pile in (table.state.discards, table.secrets.deck) if card in pile):
        pile.remove(card)
        character.hand = sorted([*character.hand, card])
        yield from cut(table, character)
        return True
    return False


def one_card(table: ColonyTable, character: Character, about: Option) -> Play[str]:
    """Asks which, and leaves it in the hand."""
    choices = [(Option(card, "pay", pay=(card,)), card) for card in sorted(set(character.hand))]
    return (yield from table.ask("pay", f"{about.label}: which card?", choices, character, about))


def play_one(table: ColonyTable, character: Character, about: Option) -> Play[None]:
    play(table, character, [(yield from one_card(table, character, about))])


def refill(table: ColonyTable, character: Character) -> Play[None]:
    """The Draw, Calamity and Place Threat steps."""
    while character.hand:
        choices: list[tuple[Option, Sequence[str]]] = [(Option("Draw", "draw"), ())]
        choices += [(Option(f"Discard {card}", "discard", pay=(card,)), [card]) for card in sorted(set(character.hand))]
        if len(character.hand) > 1:
            choices.append((Option("Discard them all", "discard", pay=tuple(character.hand)), tuple(character.hand)))
        cards = yield from table.ask("refill", f"{table.name(character)}: discard before drawing?", choices, character)
        if not cards:
            break
        discard(table, character, cards)
    yield from _deal(table, character, hand_size(table, character) - len(character.hand), in_danger=True)
    yield from cut(table, character)
    yield from table.settle()
    _place_threat(table)


def draw(table: ColonyTable, character: Character, count: int, in_danger: bool = True) -> Play[None]:
    """Outside the Draw step. Out of danger, threat and calamity cards are only discarded."""
    yield from _deal(table, character, count, in_danger)
    _place_threat(table)
    yield from cut(table, character)


def take_from_deck(table: ColonyTable, count: int) -> list[str]:
    state, deck, drawn = table.state, table.secrets.deck, list[str]()
    while len(drawn) < count and (deck or state.discards):
        if not deck:
            deck += state.discards
            state.discards.clear()
        drawn.append(table.draw_from(deck, "card"))
    return drawn


def _deal(table: ColonyTable, character: Character, count: int, in_danger: bool) -> Play[None]:
    state, drawn = table.state, take_from_deck(table, count)
    if drawn:
        table.say("draw", f"{table.name(character)} draws {', '.join(sorted(drawn))}.", character)
    threats = [card for card in drawn if color(card) == BLACK]
    kept = [card for card in drawn if color(card) not in (BLACK, CALAMITY)]
    character.hand = sorted(character.hand + kept)
    state.discards += [card for card in drawn if card == CALAMITY]
    (state.unplaced if in_danger else state.discards).extend(threats)
    for _ in range(drawn.count(CALAMITY) * in_danger):
        _calamity(table)
    yield from hands.drawn(table, character, parts_of(kept))


def _place_threat(table: ColonyTable) -> None:
    """They were drawn in random order."""
    state = table.state
    if state.unplaced:
        hands.threat_placed(table, parts_of(state.unplaced))
        state.threat, state.unplaced = state.threat + state.unplaced, []
        table.say("threat", f"The threat track is at {len(state.threat)}.", number=len(state.threat))


def cut(table: ColonyTable, character: Character) -> Play[None]:
    for _ in range(len(character.hand) - hand_size(table, character)):
        discard(table, character, [(yield from one_card(table, character, Option("Too many cards", "lose")))])


def _calamity(table: ColonyTable) -> None:
    numbers = [event.number("number") or 0 for _, event in reporting.listening(table, "calamity")]
    if table.state.calamity_resolved or not numbers:
        return
    die, time = resolution_die(table, "calamity"), colony.level(table, "time")
    strikes = table.state.calamity_resolved = die + time >= min(numbers)
    outcome = "it strikes" if strikes else "it passes by"
    table.say("calamity", f"Calamity: black {die} + time {time} against {min(numbers)}, and {outcome}.", number=strikes)
    if strikes:
        table.happen(Happening("calamity", number=die + time))


def add_threat(table: ColonyTable, amount: int) -> None:
    state = table.state
    table.remove_threat(-amount)
    for pile in (table.secrets.deck, state.discards):
        threats = [card for card in pile if color(card) == BLACK]
        while amount > 0 and threats:
            pile.remove(card := table.draw_from(threats, "threat"))
            state.threat.append(card)
            hands.threat_placed(table, parts_of([card]))
            amount -= 1


def clear_track(table: ColonyTable) -> None:
    state = table.state
    state.discards += state.threat + state.unplaced
    state.threat, state.unplaced = [], []
