"""The narrator's game as one ink file."""

from collections.abc import Callable

from bookc.export.folder import OVERRIDES
from bookc.export.ink import escaping, knots
from bookc.export.ink.context import Context, Knot
from bookc.export.ink.escaping import Ink
from bookc.export.ink.prose import Markup
from bookc.export.ink.variables import literal
from bookc.export.job import Exported, ExportError, Job
from bookc.export.templates import render
from bookc.runtime.model import book as m
from bookc.runtime.model.memory import starting_value

_MARKUP = "ink/markup.txt"
_TEXT = "\ufffc"


def export(job: Job) -> Exported:
    book, context = job.book, Context(job, _markup(job))
    pages = [knots.page_knot(context, page) for page in book.pages]
    shared = [knots.shared_knot(context, entry) for entry in book.shared]
    frame = [*context.scenes.values(), *context.questions.values(), *knots.frame_knots(context)]
    frame += [knots.title_function(context, state, name) for state, name in context.variables.titled.items()]
    destination = book.variable_by_id.get(m.DESTINATION)
    recording = destination and (Ink(context.variables[destination.id]), literal(starting_value(destination)))
    variables = context.variables.declared()
    context.losses.check_spacing(book.title, None)
    given = {
        "book": book,
        "start_page": Ink(context.page_name(book.page_of[book.start])),
        "start_entry": Ink(context.entry_path(book.start)),
        "variables": variables,
        "knots": [_for_templates(knot) for knot in (*pages, *shared, *frame)],
        "expiries": context.variables.expiries(variables),
        "needs": context.needs,
        "destination": recording,
    }
    filters: dict[str, Callable[..., str]] = {
        "comment": escaping.comment,
        "string": escaping.string,
        "tag": escaping.tag,
        "place": context.place,
    }
    return Exported(
        render(job.project, "ink/story.ink", given, filters=filters, finalize=_as_ink), context.losses.all()
    )


def _for_templates(knot: Knot) -> dict[str, Ink]:
    return {"name": Ink(knot.name), "source": Ink("\n".join(knot.lines))}


def _as_ink(value: object) -> Ink:
    """Whatever a template prints is text, unless bookc wrote it as ink."""
    return value if isinstance(value, Ink) else escaping.line([str(value)])


def _markup(job: Job) -> Markup:
    def shown(style: str) -> str:
        return render(job.project, _MARKUP, {"style": style, "text": _TEXT}).strip("\r\n")

    around = {}
    for style in ("emphasis", "strong"):
        marks = shown(style).split(_TEXT)
        if len(marks) != 2:
            raise ExportError(f"{OVERRIDES}/{_MARKUP} must print `text` exactly once for the style `{style}`")
        around[style] = (marks[0], marks[1])
    return Markup(around, shown("break"))
