"""Gives players the dice or cards that a test needs, out of those in play, so that everything still adds up."""


def _hidden(table):
    return table.secrets.bag if table.book.rules == "comanauts" else table.secrets.deck


def _take(table, wanted):
    piles = (_hidden(table), table.state.discards, table.state.threat, *(hero.hand for hero in table.state.heroes))
    next(pile for pile in piles if wanted in pile).remove(wanted)
    return wanted


def deal(table, seat, *hand, stored=None):
    hero = table.state.heroes[seat]
    _hidden(table).extend(hero.hand)
    hero.hand = []
    hero.hand = sorted([_take(table, each) for each in hand])
    if stored:
        hero.stored = _take(table, stored)


def set_threat(table, *track):
    _hidden(table).extend(table.state.threat)
    table.state.threat = []
    table.state.threat = [_take(table, each) for each in track]


class Fated:
    """Chance gives these next, each when it is first possible for its kind of draw or roll."""

    def __init__(self, table, **wanted):
        self.wanted = {what.replace("_", " "): [str(each) for each in outcomes] for what, outcomes in wanted.items()}
        table.fate = self

    def pick(self, what, outcomes):
        waiting = self.wanted.get(what)
        return outcomes.index(waiting.pop(0)) if waiting and waiting[0] in outcomes else None
