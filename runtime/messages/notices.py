"""Words what a resumed save has lost, in the writer's own names."""

from bookc.runtime.model.lookup import without_pack
from bookc.runtime.model.memory import Held

ANY_RENAME = "If something was renamed, a `renamed` line in the book would keep it."
HIDDEN_CHANGE = (
    f"The book has changed since this save, and so has something that bookc keeps out of sight. {ANY_RENAME}"
)
GAME_OVER = "so that game is over. The campaign goes on"
# To say that it was the Prime would give the Prime away, beside any notice that names a card.
NO_PRIME = (
    f"The book no longer has something that is kept out of sight, and without which nobody can win, {GAME_OVER}. "
    f"{ANY_RENAME}"
)


def written(id: str) -> str:
    """An id as a `renamed` line spells it."""
    return without_pack(id).replace("/", ".").removeprefix("@")


def shown(value: Held) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else written(str(value))


def hint(kind: str, id: str) -> str:
    return f"If it was renamed, `renamed {kind} {written(id)} to NEW` in the book would keep it."


def gone(kind: str, id: str, consequence: str = "so what this save held of it is lost") -> str:
    return f"The book no longer has the {kind} `{written(id)}`, {consequence}. {hint(kind, id)}"


def undeclared(id: str, value: Held) -> str:
    return f"The book no longer declares `{written(id)}`, which was {shown(value)} in this save. {hint('variable', id)}"


def disallowed(id: str, value: Held, now: Held | None) -> str:
    outcome = "starts afresh" if now is None else f"is now {now}"
    advice = f" {hint('value', f'{id}.{value}')}" if isinstance(value, str) else ""
    return f"The book no longer lets `{written(id)}` be {shown(value)}, so it {outcome}.{advice}"


def afresh(id: str, value: Held) -> str:
    return f"The book has changed `{written(id)}`, or what changes it, so it starts afresh. It was {shown(value)}."


def merged(id: str, value: Held, kept: Held) -> str:
    return f"The book has made two variables into `{written(id)}`, so it is {shown(kept)}, and not {shown(value)}."


def once_only(key: str) -> str:
    return (
        f"The book no longer has the once-only `{key}`, which this save had used. "
        f"If it was reworded, it is on offer again. {ANY_RENAME}"
    )
