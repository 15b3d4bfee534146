"""What a trigger's `costs` takes."""

from bookc.runtime.messages import wording
from bookc.runtime.model import book as m
from bookc.runtime.table.rules import hands, inventory
from bookc.runtime.table.state import evaluate
from bookc.runtime.table.state.context import Context
from bookc.runtime.table.state.decisions import Play
from bookc.runtime.table.state.pieces import Hero
from bookc.runtime.table.state.table import AnyTable
from bookc.runtime.vocabulary.hands import color_and_kind


def worded(table: AnyTable, header: m.Phrase) -> str:
    paid = header.name("paid")
    if paid == "this":
        return f"{header.number('cost')} of this"
    return wording.amount_of(header.number("cost") or 0, paid, table.book) if paid else ""


def can_pay(table: AnyTable, payer: Hero, header: m.Phrase, context: Context) -> bool:
    paid, cost, index = header.name("paid"), header.number("cost") or 0, table.index
    if not paid or (paid == "this" and paid not in index.facts):
        return True
    if isinstance(counter := index.variables.get(paid), m.Counter):
        return int(evaluate.read(table, paid, _of(payer, context))) - cost >= counter.low
    if index.is_the_storys(paid):
        return bool(table.story.memory.values[paid])
    if paid in index.facts:
        piles = (payer.held, *table.party_cards())
        return sum(held.card == paid for pile in piles for held in pile) >= cost
    if hands.is_of_the_hand(table, paid):
        return len(hands.held(table, payer, color_and_kind(paid)[0])) >= cost
    return table.supply_held(payer, paid) >= cost


def pay(table: AnyTable, payer: Hero, header: m.Phrase, context: Context) -> Play[None]:
    paid = header.name("paid")
    if hands.is_of_the_hand(table, paid):
        yield from hands.pay(table, payer, paid, header.number("cost") or 0)
    elif paid:
        yield from inventory.lose(table, payer, paid, header.number("cost") or 0, _of(payer, context))


def _of(payer: Hero, context: Context) -> Context:
    return Context(payer, context.this, context.happening)
