"""Pages and entries as knots and stitches."""

from bookc.export.ink.context import Context, Knot, indented
from bookc.export.ink.escaping import string, tag
from bookc.export.ink.statements import Weave
from bookc.export.ink.survey import destinations, uses_first_time
from bookc.runtime import vocabulary as v
from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.model.lookup import builtin

_SIDE_MISSION = "side mission"


def page_knot(context: Context, page: m.Page) -> Knot:
    name = context.page_name(page)
    lines = [f"=== {name} === {context.origin(page.at)}"]
    lines += context.variables.expire("visit")
    if page.title or not page.at.made:
        lines += [tag("page", page.id), *context.say(context.label(page.title, page.parts), page.at, "heading")]
    if page.defers:
        context.needs.add("turn_later")
        lines.append("~ page_defers = true")
    lines += Weave(context, name, page, page.id, in_entry=False).block(page.arrival, 1)
    for phrase in page.features:
        lines += _rule(context, phrase)
    if page.map:
        context.needs.add("standing_rules")
        lines.append("-> standing_rules ->")
    upkeep = context.entry_path(page.upkeep) if page.upkeep else "no_upkeep"
    lines.append(f"-> visit_page(-> {name}.at_the_table{f', -> {upkeep}' if context.book.board else ''})")
    for entry in page.entries:
        stitch = context.entry_path(entry.id).removeprefix(f"{name}.")
        lines += ["", f"= {stitch} {context.origin(entry.at)}", *_entry(context, entry, name, page)]
    return Knot(name, [*lines, "", "= at_the_table", *Weave(context, name, page, page.id, in_entry=False).table(page)])


def shared_knot(context: Context, entry: m.Entry) -> Knot:
    name = context.entry_path(entry.id)
    return Knot(name, [f"=== {name} === {context.origin(entry.at)}", *_entry(context, entry, name, None)])


def frame_knots(context: Context) -> list[Knot]:
    """Call it after the pages and entries, which say what is needed."""
    makers = {"depart": _departures, "standing_rules": _standing_rules}
    return [Knot(name, [f"=== {name} ===", *make(context)]) for name, make in makers.items() if name in context.needs]


def _entry(context: Context, entry: m.Entry, knot: str, page: m.Page | None) -> list[str]:
    lines: list[str] = []
    if entry.id in context.survey.looping:
        context.needs.add("looping")
        lines.append("{looping(): -> endless_loop}")
    if not entry.at.made:
        lines.append(tag("entry", entry.id))
    if entry.id in context.survey.remembered:
        seen = context.variables.seen(entry.id)
        lines += [f"~ temp first_time = not {seen}"] * uses_first_time(entry.body) + [f"~ {seen} = true"]
    return lines + Weave(context, knot, page, entry.id, in_entry=True).routine(entry.body)


def _departures(context: Context) -> list[str]:
    cases = [f"- {string(id)}: {context.turn_to(id)}" for id in destinations(context.book)]
    return [f"{{{context.variables[m.DESTINATION]}:", *cases, "}", "->->"] if cases else ["->->"]


def _standing_rules(context: Context) -> list[str]:
    """What holds on every map: the header's rules, and the goals and rules of the comazone or the missions."""
    book, lines = context.book, list[str]()
    assert book.board is not None
    header = next((setting.value for setting in book.board.settings if setting.name == "header"), None)
    for phrase in header.items if isinstance(header, m.Listed) else ():
        if isinstance(phrase, m.Phrase) and phrase.row.kind == "rule":
            lines += _rule(context, phrase)
    for id in (builtin(book, "comazone"), builtin(book, "mission"), _SIDE_MISSION):
        if not isinstance(state := book.variable_by_id.get(id or ""), m.State):
            continue
        for card in filter(None, map(book.card_by_id.get, state.values)):
            phrases = (feature.phrase for feature in card.features)
            standing = [phrase for phrase in phrases if phrase.row.kind == "rule" or phrase.row is v.properties.GOAL]
            if said := [line for phrase in standing for line in _rule(context, phrase)]:
                lines += [f"{{{context.variables[state.id]} == {string(card.id)}:", *indented(said), "}"]
    return [*lines, "->->"]


def _rule(context: Context, phrase: m.Phrase) -> list[str]:
    return context.say([wording.sentence(phrase, context.book)], phrase.at, "rule")


def title_function(context: Context, state: m.State, name: str) -> Knot:
    lines = [f"=== function {name}(_value) === {context.origin(state.at)}", "{_value:"]
    for each, title in zip(state.values, state.value_titles, strict=True):
        context.losses.check_spacing(title, state.at)
        lines += [f"- {string(each)}:", *indented([f"~ return {string(title)}"])] if title else []
    return Knot(name, [*lines, "}", "~ return _value"])
