"""The values in a board book's page titles and actions, which are shown with no chance to ask the table."""

from dataclasses import replace

from bookc.compiler.board.draft import DraftPage
from bookc.compiler.board.expand.listeners import Listener
from bookc.compiler.board.expand.story import Story
from bookc.compiler.lowering.labels import FOR_A_BRACE
from bookc.compiler.lowering.symbols import TYPE_MISMATCH
from bookc.runtime.messages import labels
from bookc.runtime.model import book as m
from bookc.runtime.text import bare


def with_values(story: Story, offers: list[m.Offer], listeners: list[Listener]) -> list[m.Offer]:
    """Triggers that share a label are one action, which reads as the first of them does."""
    parts = {listener.label: listener.trigger.parts for listener in reversed(listeners)}
    for trigger in (listener.trigger for listener in listeners):
        _refuse_the_tables(story, trigger.parts, trigger.at, "an action's label")
    return [replace(offer, parts=parts[offer.label]) if parts.get(offer.label) else offer for offer in offers]


def check_title(story: Story, page: DraftPage) -> None:
    draft = story.draft
    _refuse_the_tables(story, page.parts, page.at, "a page's title")
    for id in labels.variables_in(page.parts):
        variable = story.variables[id]
        if any(space.id == page.id for travel in draft.travel for space in travel.spaces):
            _refuse(story, page.at, f"this page's title is printed on a travel map, so it can't show `{bare(id)}`")
        elif variable.lasts == "comazone" or variable is draft.builtins.get("comazone"):
            _refuse(story, page.at, f"`{bare(id)}` may change once the page has opened, so its title can't show it")


def _refuse_the_tables(story: Story, parts: m.LabelParts, at: m.Place, what: str) -> None:
    for id in labels.variables_in(parts):
        if id in story.draft.table_keeps and not isinstance(story.variables[id], m.Item):
            _refuse(story, at, f"the table keeps `{bare(id)}`, and can't be asked for it in {what}")


def _refuse(story: Story, at: m.Place, message: str) -> None:
    help = f"Show the value in prose, a note or an option. {FOR_A_BRACE}"
    story.diagnostics.append(TYPE_MISMATCH.at(at, message, help=help))
