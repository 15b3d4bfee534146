"""What `bookc check` couldn't read or decide. None of it may pass in silence."""

from collections.abc import Callable, Iterator

from bookc.dsl.diagnostic import Code, Diagnostic
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.vocabulary.art import all_art

UNDECIDED = Code(
    "undecided",
    "error",
    meaning="""
        The proof ran out of budget before it settled this question, so the book may hold a fault that wasn't
        reported. If nothing else is wrong, `bookc check` exits with status 3.
    """,
    example="""
        counter steps 0..1000000
        page hall
          entry start
          on action "Climb" repeat: raise steps
          on action "Look out" if steps is 999999: end win
          on action "Give up": end loss
    """,
    fix="""
        Try a greater `--effort`, or narrow the counters that conditions test. To accept the risk, write
        `allow undecided "Your reason"` at the top level, or in the block that the question points at.
    """,
)
MISSING_PICTURE = Code(
    "missing-picture",
    "error",
    meaning="""
        The file that a `picture` or `art` line names isn't at this path from the book's folder, or is damaged, too
        large or of a kind that the exports can't use. Case counts, even where your own computer ignores it.
    """,
    example="""
        page hall
          entry start
            picture "art/hall.png" "A long hall"
            end win
    """,
    fix="Correct the path, or put the picture there.",
)
STRAY_PACK = Code(
    "stray-pack",
    "error",
    meaning="No book under the paths has the title that this pack is `for`, so the pack can't be checked or tested.",
    example="""
        pack rookery
          for "A Title That Has Changed"
    """,
    fix="Correct its `for` line, or name the book's folder too. `--with` adds a pack to a book whatever it says.",
)
UNREAD_FOLDER = Code(
    "unread-folder",
    "error",
    meaning="""
        A folder among the book's files couldn't be opened, or is a link to one that is gone, so any sources and
        walkthroughs in it were left out.
    """,
    example="""
        # Beside this file, `chapters` is a link to a folder that has moved.
        page hall
          entry start: end win
    """,
    fix="Mend or remove the link, or allow the folder to be read. A name that begins with a dot is passed over.",
)

PictureFault = Callable[[m.Picture], str | None]
"""Why a picture's file can't be used. The compiler opens no files, so its caller says."""


def missing_pictures(book: m.Book, fault_of: PictureFault) -> Iterator[Diagnostic]:
    blocks = [routine.body for routine, _ in tree.routines(book)]
    blocks += [block for card in book.card_by_id.values() for block in tree.blocks_of(card)]
    pictures = {each.at: each for block in blocks for each in tree.statements(block) if type(each) is m.Picture}
    for picture in (*pictures.values(), *all_art(book)):
        if fault := fault_of(picture):
            yield MISSING_PICTURE.at(picture.at, f"the picture `{picture.path}` can't be used: {fault}")
