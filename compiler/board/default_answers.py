"""The answers that a walkthrough gives to questions for the table that it says nothing of."""

from bookc.compiler.board.analysis.supply import Supply
from bookc.compiler.board.analysis.survey import Survey
from bookc.compiler.board.draft import Draft
from bookc.runtime import vocabulary as v
from bookc.runtime.model import book as m
from bookc.runtime.model import tree
from bookc.runtime.walkthroughs.script_steps import Unsaid, Walkthrough


def with_plain_answers(survey: Survey, book: m.Book, walkthroughs: tuple[Walkthrough, ...]) -> tuple[Walkthrough, ...]:
    """A question is plain if it is about a card that nothing gives, or if it is another pack's."""
    if not walkthroughs:
        return ()
    draft = survey.draft
    absent = draft.cards.keys() - Supply(survey).cards
    statements = (each for routine, _ in tree.routines(book) for each in tree.statements(routine.body))
    questions = [each for each in statements if isinstance(each, m.Ask | m.Each)]
    answers: dict[str, Unsaid] = {
        pack: {
            question: _untouched(draft, question)
            for question in questions
            if _pack_of(question.at) not in ("", pack) or not absent.isdisjoint(_needed_by(question))
        }
        for pack in {_pack_of(each.at) for each in walkthroughs}
    }
    return tuple(each._replace(unsaid=answers[_pack_of(each.at)]) for each in walkthroughs)


def _pack_of(at: m.Place) -> str:
    return at.file.partition("/")[0] if at.file.startswith("pack ") else ""


def _needed_by(question: m.Ask | m.Each) -> list[str]:
    """The names without which the answer is no, or 0."""
    query = question.query if isinstance(question, m.Ask) else question.over
    if isinstance(query, m.Has):
        return [query.variable]
    if not isinstance(query, m.Phrase):
        return []
    groups = [group for slot in ("group", "who", "at") for group in query.phrases(slot)]
    held = [each.name("of") for group in groups for each in group.phrases("narrowed") if each.row == v.groups.WITH]
    return [query.name("card"), query.name("who"), *(group.name("what") for group in groups), *held]


def _untouched(draft: Draft, question: m.Ask | m.Each) -> str | int:
    """The answer at a table where nothing has happened yet."""
    query = question.query if isinstance(question, m.Ask) else None
    if isinstance(query, m.Phrase) and query.row.kind == "value":
        return 0
    id = query.variable if isinstance(query, m.Count) else query
    match next((each for each in draft.variables if each.id == id), None) if isinstance(id, str) else None:
        case m.Counter() as counter:
            dial = f"starting_{counter.id.removeprefix('@')}"
            return (
                min(draft.setting(dial), counter.high) if counter.at.made and dial in draft.settings else counter.starts
            )
        case m.State() as state:
            return state.values[0]
    return "no"
