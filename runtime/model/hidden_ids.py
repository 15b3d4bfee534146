"""The ids of the variables that the compiler makes for a board book. Saves hold them, so they can't change."""


def hidden_id(name: str, page: str = "") -> str:
    """Each holds an `@` or a space, so none is a writer's."""
    # A dot in an id says whose page it is, and `bare` cuts at the other two.
    name = name.replace(".", "·").replace("/", "∕").replace(":", "꞉")
    name = name if " " in name else f"@{name}"
    return f"{page}.{name}" if page else name


def is_hidden(id: str) -> bool:
    """For the id of a variable or an entry, which the book may no longer have."""
    return "@" in id or " " in id


def page_and_name(id: str) -> tuple[str, str]:
    """What `hidden_id` was given."""
    page, _, name = id.rpartition(".")
    return page, name.removeprefix("@").replace("·", ".").replace("∕", "/").replace("꞉", ":")


_ON_THE_FRAME = {"@setup": "in a game's setup", "@between": "between games", "@nexus": "in the Nexus"}


def whereabouts(page: str) -> str:
    """Such as "on page `quay`". The frame's pages have no name that a writer knows."""
    return _ON_THE_FRAME.get(page, "between pages" if page.startswith("@") else f"on page `{page}`")


def entry_in_words(id: str) -> str:
    if id.endswith(".@upkeep"):
        return f"the triggers of `{id.rpartition('.')[0]}`"
    return "the rules' own steps" if "@" in id else f"`{id}`"


def shown_value(value: bool | int | str) -> bool | int | str:
    """A built-in state may hold no mission, comazone or Prime."""
    return "none" if value == "@none" else value
