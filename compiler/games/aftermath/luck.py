"""What the search for games wishes of the action deck and the calamity roll."""

from collections.abc import Sequence

from bookc.compiler.confirm.loaded_dice import Luck, Wishes
from bookc.runtime.games.aftermath import pieces as cards


class AftermathLuck(Luck):
    def loaded(self, what: str, outcomes: Sequence[str], wishes: Wishes) -> int | None:
        if what == "card":
            return self.best([_card(card, wishes) for card in outcomes])
        if what == "calamity":
            return self.face(outcomes, high=wishes.trouble == "calamity")
        return super().loaded(what, outcomes, wishes)

    def is_for(self, die_or_card: str, attribute: str | None) -> bool:
        return cards.color(die_or_card) == cards.COLOR_OF.get(attribute or "")


def _card(card: str, wishes: Wishes) -> float:
    color = cards.color(card)
    if color in (cards.BLACK, cards.CALAMITY):
        return 200 if color == {"threat": cards.BLACK, "calamity": cards.CALAMITY}.get(wishes.trouble) else -200
    return cards.value(card) + 2.5 * (color == cards.COLOR_OF.get(wishes.attribute or ""))
