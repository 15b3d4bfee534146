"""`bookc export images`: each map, card, back, token and standee as a PNG."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, cast

from bookc.export.job import ExportError, Job, Loss
from bookc.export.pdf.cards import backs_of
from bookc.export.pdf.document import components_of, plain_data, press_losses
from bookc.export.pdf.manuscript import Json
from bookc.export.pdf.typesetting import press_for
from bookc.export.quotes import with_curly_quotes

_DOTS_TO_THE_INCH = 300
_TEMPLATES = ("theme.typ", "text.typ", "map.typ", "faces.typ", "images.typ")
_LONGEST_NAME = 80


class Images(NamedTuple):
    content: dict[str, bytes]
    """By file name."""
    losses: tuple[Loss, ...]


class _Image(NamedTuple):
    shows: str
    name: str
    of: Json | str


def export(job: Job) -> Images:
    header, parts, losses = components_of(job)
    images = list(_images(parts))
    if not images:
        raise ExportError(f"{job.project.name} has no maps, cards or tokens to draw")
    listed = [{"index": index, "shows": image.shows, "of": image.of} for index, image in enumerate(images)]
    context = {name: header[name] for name in ("title", "rules", "paper", "seed")}
    pages: list[bytes] = []
    characters: set[str] = set()
    with press_for(job.project) as press:
        first_map = len(listed) - len(parts["maps"])
        # Typst keeps all that it has drawn in one run, so the maps, which are large, go one at a time.
        for batch in filter(None, [listed[:first_map], *([each] for each in listed[first_map:])]):
            manuscript = header | {"images": batch, "backs": backs_of(parts["cards"])}
            data = json.dumps(with_curly_quotes(plain_data(manuscript, press.picture)), ensure_ascii=False)
            characters.update(data)
            press.free_memory()
            made = press.typeset(_TEMPLATES, data, context, _DOTS_TO_THE_INCH)
            if len(made) != len(batch):
                raise ExportError(f"{job.project.name}: the templates made {len(made)} pages for {len(batch)} images")
            pages += made
        for index, image in enumerate(images):
            if ["long", str(index)] in press.reports and isinstance(image.of, dict):
                card = job.book.card_by_id.get(str(image.of["id"]))
                message = f"the text of {image.of['title']} is too long for its card, so its image lacks it"
                losses.append(Loss(card.at if card else None, message))
        names = file_names([f"{image.shows}-{image.name}" for image in images])
        return Images(dict(zip(names, pages, strict=True)), press_losses(job, press, "".join(characters), losses))


def _images(parts: dict[str, list[Json]]) -> Iterator[_Image]:
    # The rules' own decks may list one card several times.
    cards = {f"{card['kind']}-{card['id']}": card for card in parts["cards"]}
    yield from (_Image("card", name, card) for name, card in cards.items())
    yield from (_Image("back", deck, deck) for deck in backs_of(parts["cards"]))
    for shows in ("token", "standee"):
        for piece in parts[f"{shows}s"]:
            name = f"{piece['kind']}-{piece['id']}".removeprefix("token-")
            yield _Image(shows, name, piece)
            if isinstance(reverse := piece["reverse"], dict):
                yield _Image(shows, f"{name}-reverse", reverse)
    for map in parts["maps"]:
        # An image belongs to no one printing, so it has no page numbers.
        spaces = [space | {"link": None} for space in cast(list[Json], map["spaces"])]
        yield _Image("map", str(map["id"]), map | {"spaces": spaces})


def file_names(names: list[str]) -> list[str]:
    """Safe and distinct on any file system. A name that had to be changed has a hash of what it was."""
    stems = []
    for name in (name.replace(" ", "-") for name in names):
        plain = re.sub(r"[^a-z0-9_-]+", "-", name.lower())[:_LONGEST_NAME].rstrip("-")
        stems.append(plain if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}")
    seen = Counter[str]()
    files = []
    for stem in stems:
        seen[stem] += 1
        files.append(f"{stem}.png" if seen[stem] == 1 else f"{stem}.{seen[stem]}.png")
    return files
