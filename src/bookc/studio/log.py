"""What has happened in a play, as the page shows it."""

from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.table.state.decisions import Decision, Played
from bookc.studio.builds import Build, Json
from bookc.studio.plays import Event, Play, PlayedAnswer

MOST_STEPS = 300


def log_of(play: Play, build: Build) -> Json:
    """A step's `number` is how many came before it, which is what winding back to its question keeps."""
    earlier = [(None, step) for step in (play.saved.history if play.saved else ())]
    steps: list[tuple[int | None, PlayedAnswer]] = [*earlier, *enumerate(play.steps)]
    shown: list[Json] = []
    page, is_unfinished = "", False
    for number, step in steps[-MOST_STEPS:]:
        page, events = step.page or page, []
        for event in step.events:
            page = event.page if isinstance(event, e.PageOpened) else page
            if told := _event(event, build, number is not None):
                events.append(told | {"page": page} if isinstance(event, e.Paragraph) else told)
        is_a_decision = step.question is not None and step.question.kind == "decision"
        # An action, its target and its payment are one deed.
        if is_unfinished and is_a_decision:
            shown[-1].update(said=f"{shown[-1]['said']} › {step.answer}", events=events)
        else:
            shown.append({"number": number, "said": _said(step), "events": events})
        is_unfinished = is_a_decision and not step.events
    return {"left_out": len(steps[:-MOST_STEPS]), "steps": shown}


def _said(step: PlayedAnswer) -> str | None:
    question, answer = step.question, step.answer
    if question is None:
        return None
    if isinstance(question, e.Question) and question.happenings:
        return dict(zip(question.answers, question.happenings, strict=True)).get(answer or "", str(answer))
    if isinstance(question, Decision) and question.about and question.kind == "decision":
        return f"{question.about.label}: {answer}"
    if question.kind in ("test", "roll", "table", "riddle"):
        return question.prompt if answer is None else f"{question.prompt} — {answer}"
    return f"Drawn: {answer}" if question.kind == "draw" else str(answer)


def _event(event: Event, build: Build, of_this_build: bool) -> Json | None:
    """What was read before an edit may name things that the book has lost."""
    book = build.book
    match event:
        case Played():
            return {"type": "played", "what": event.what, "text": event.text, "seat": event.seat}
        case e.PageOpened() if event.page.startswith("@") and not event.title:
            return None
        case e.EntryBegun():
            entry = book.entry_by_id.get(event.entry)
            return e.as_json(event) | {"at": build.place(entry.at)} if entry and not entry.at.made else None
        case e.Changed():
            variable = book.variable_by_id.get(event.variable)
            # A board book tells of a card with an effect of its own.
            if variable is None or variable.at.made or (book.board and isinstance(variable, m.Item)):
                return None
        case e.Image():
            return e.as_json(event) | {"number": build.picture_number(event.path, event.description)}
        case e.Stuck():
            return e.as_json(event) | {"at": build.place(event.at) if of_this_build else None}
    return e.as_json(event)
