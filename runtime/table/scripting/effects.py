"""The effects that both games have. Each game's folder holds its own."""

from collections import Counter

from bookc.runtime import vocabulary as v
from bookc.runtime.messages import events as e
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model import lookup
from bookc.runtime.model.row import Row
from bookc.runtime.table.rules import combat, enemies, inventory
from bookc.runtime.table.scripting import map_effects
from bookc.runtime.table.state import evaluate, groups
from bookc.runtime.table.state.context import Context, Effect, Happening
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Figure, Foe, Held, Hero, Other, Piece, Token
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.markers import STORY_TOKENS

_MOST_TOKENS_AT_ONCE = 40


def apply(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    table.count_step(effect.at)
    if play := (table.EFFECTS.get(effect.row) or EFFECTS[effect.row])(table, effect, context):
        yield from play


def announce(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    """For what the story has done already, and players only need to be told."""
    if said := wording.sentence(effect, table.book, table.story.memory):
        table.events.append(e.Effect(effect.row.id, said))


def _group(table: AnyTable, effect: m.Phrase, slot: str, context: Context) -> list[Piece]:
    return [piece for group in effect.phrases(slot) for piece in groups.select(table, group, context)]


def _figures(table: AnyTable, effect: m.Phrase, slot: str, context: Context) -> list[Figure]:
    """A space stands for whoever is on it."""
    found = _group(table, effect, slot, context)
    spaces = [piece.space for piece in found if not isinstance(piece, Figure | Held)]
    return [*(p for p in found if isinstance(p, Figure)), *(hero for hero in table.standing if hero.space in spaces)]


def _gain_or_lose(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    gaining = effect.row in (v.effects.GAIN, v.effects.GAINS, v.effects.BECOMES)
    thing, index = effect.name("thing") or effect.name("status"), table.index
    if index.is_the_storys(thing):
        # The story has just made the change, unless the party had or lacked the card already.
        changed = thing in index.facts and table.events[-1:] == [e.Changed(thing, gaining)]
        announce(table, effect, context)
        if changed and (hero := groups.hero_concerned(table, context)):
            table.happen(Happening("gain" if gaining else "lose", (Held(thing, 0),), (hero,), hero.space))
        return
    amount = evaluate.number(table, effect.get("amount"), context)
    named = effect.get("who") is not None
    if gaining and thing == "this" and thing not in index.facts:
        if not isinstance(context.this, Held | Token):
            return  # Nobody can hold a figure's card, or a sheet.
        thing = context.this.card
    for holder in _figures(table, effect, "who", context) if named else _unnamed(table, thing, gaining, context):
        if not gaining:
            yield from inventory.lose(table, holder, thing, amount, context)
        elif _can_gain(table, holder, thing):
            yield from inventory.gain(table, holder, thing, amount, context)


def _unnamed(table: AnyTable, thing: str, gaining: bool, context: Context) -> list[Figure]:
    """With nobody named, an item goes from whoever has it."""
    if (hero := groups.hero_concerned(table, context)) is None:
        return []
    others = table.state.heroes if not gaining and table.index.kind(thing) == "item" else []
    return [next((each for each in (hero, *others) if groups.carries(table, each, thing)), hero)]


def _can_gain(table: AnyTable, holder: Figure, thing: str) -> bool:
    """The blow that fells a figure doesn't also leave a status on whoever comes back in its place."""
    is_a_status = table.index.kind(thing) == "status" or thing in table.index.game.statuses
    return combat.is_up(table, holder) or (isinstance(holder, Hero) and not is_a_status)


def _takes(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    amount = evaluate.number(table, effect.get("amount"), context)
    for figure in _figures(table, effect, "who", context):
        by = context.bearer or (table.active if isinstance(figure, Foe) else None)
        yield from combat.wound(table, figure, amount, bool(effect.get("toxic")), by)


def _heals(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    amount = evaluate.number(table, effect.get("amount"), context)
    for figure in _figures(table, effect, "who", context):
        combat.heal(table, figure, amount)


def _attack(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    strength = evaluate.number(table, effect.get("strength"), context)
    for victim in _figures(table, effect, "whom", context):
        attacker = context.bearer if type(context.bearer) is not type(victim) else None
        yield from combat.attack(table, victim, strength, bool(effect.get("toxic")), attacker)


def _place(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    card, amount = effect.name("token"), evaluate.number(table, effect.get("amount"), context)
    the_storys = groups.story_tokens(table, card) if card in STORY_TOKENS else {}
    title = wording.capitalized(table.index.title_of(card))
    for space in groups.spaces_of(table, _group(table, effect, "at", context)) if amount > 0 else ():
        table.say("place", f"{title} is placed at {table.place(space)}.", None, card)
        for _ in range(0 if space in the_storys else min(amount, _MOST_TOKENS_AT_ONCE)):
            table.count_step(effect.at)
            if table.index.kind(card) == "figure":
                enemies.introduce(table, card, space)
            elif token := table.new_token(card, space):
                table.state.tokens.append(token)


def _remove(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    name = effect.name("what")
    pieces = [context.this] if name == "this" and context.this else groups.members(table, name, context)
    if effect.get("at"):
        spaces = groups.spaces_of(table, _group(table, effect, "at", context))
        pieces = [piece for piece in pieces if groups.space_of(table, piece) in spaces]
    for piece in pieces:
        if isinstance(piece, Token) and piece in table.state.tokens:
            table.state.tokens.remove(piece)
            table.say("remove", f"{wording.capitalized(table.name(piece))} is gone from {table.place(piece.space)}.")
        elif isinstance(piece, Held):
            yield from inventory.lose(table, table.active, "this", 1, Context(this=piece))
        elif isinstance(piece, Figure) and name != piece.card and groups.carries(table, piece, name, by_tag=False):
            yield from inventory.lose(table, piece, name, 1, context)
        elif isinstance(piece, Foe) and combat.is_up(table, piece) and table.may_remove(piece):
            table.say("remove", f"{table.name(piece)} is gone.")
            enemies.remove(table, piece)
        elif isinstance(piece, Other) and combat.is_up(table, piece):
            table.say("remove", f"{table.name(piece)} is gone.")
            enemies.dismiss(table, piece)


def _draw(table: AnyTable, effect: m.Phrase, context: Context) -> Play[None]:
    index, state, tag = table.index, table.state, effect.name("deck")
    deck = [id for id in index.copies if tag in index.facts[id].tags and index.kind(id) != "enemy"]
    cards = Counter({id: index.copies[id] for id in deck})
    if not cards - Counter(state.drawn):
        state.drawn = [id for id in state.drawn if id not in cards]
    left, hero = list((cards - Counter(state.drawn)).elements()), groups.hero_concerned(table, context)
    if left and hero:
        state.drawn.append(card := table.draw_from(left, "deck"))
        table.say("draw card", f"{table.name(hero)} draws {index.title_of(card)}.", hero, card)
        for paragraph in index.facts[card].card.text:
            if isinstance(paragraph, m.Prose):
                evaluate.read_aloud(table, paragraph, Context(hero))
        yield from inventory.gain_card(table, hero, card)


def _set_border(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    before = table.terrain
    table.set_border(effect.name("one"), effect.name("other"), effect.name("own") or effect.name("kind"))
    if (table.terrain.borders, table.terrain.own) != (before.borders, before.own):
        announce(table, effect, context)


def _open_task(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    if table.state.task and table.state.task.label != f"task {effect.name('task')}":
        table.abandon_task()
    announce(table, effect, context)


def _add_threat(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    table.add_threat(evaluate.number(table, effect.get("amount"), context))
    table.say("threat", f"The threat track is at {len(table.state.threat)}.", number=len(table.state.threat))


def _cancel(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    if context.happening:
        context.happening.cancelled = True
        table.say("cancel", f"That is cancelled before {table.described(context.happening)}.")


def _change(table: AnyTable, effect: m.Phrase, context: Context) -> None:
    verb, variable, value = effect.name("verb"), lookup.changed_by(table.book, effect), effect.get("value")
    if isinstance(value, m.Value):
        evaluate.change(table, verb, variable, evaluate.number(table, value, context), context)
    else:
        evaluate.write(table, variable, value if isinstance(value, str) else verb == "set", context)


EFFECTS: dict[Row, Effect] = {
    **dict.fromkeys(
        (v.effects.GAIN, v.effects.LOSE, v.effects.GAINS, v.effects.LOSES, v.effects.BECOMES), _gain_or_lose
    ),
    v.effects.TAKES: _takes,
    v.effects.HEALS: _heals,
    v.effects.ATTACK: _attack,
    v.effects.PLACE: _place,
    v.effects.REMOVE: _remove,
    **map_effects.EFFECTS,
    v.effects.DRAW: _draw,
    v.effects.SET_BORDER: _set_border,
    v.effects.OPEN_TASK: _open_task,
    v.effects.ADD_THREAT: _add_threat,
    v.effects.CANCEL: _cancel,
    v.effects.SAYS: announce,
    v.directions.CHANGE: _change,
    # The story makes the change, and `ScriptedTable.settle` tells of it.
    v.effects.HOSTILE: lambda table, effect, context: None,
}
