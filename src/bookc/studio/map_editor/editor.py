"""Opens, checks and saves maps. Each request reads the files afresh, as a text editor may have changed them."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from bookc.compiler.board.dialect import rules_of
from bookc.compiler.incremental import Checker
from bookc.dsl import syntax as s
from bookc.dsl.diagnostic import Diagnostic
from bookc.export.folder import relative_name
from bookc.project import Project
from bookc.runtime import vocabulary as v
from bookc.runtime.errors import BookcError
from bookc.runtime.registry import GAMES
from bookc.runtime.text import fold
from bookc.runtime.vocabulary.geometry import BORDERS
from bookc.runtime.vocabulary.look import TERRAINS
from bookc.runtime.walkthroughs import runner
from bookc.studio.builds import Json, Subject
from bookc.studio.desk import Outdated
from bookc.studio.map_editor import renaming, writing
from bookc.studio.map_editor.drawing import Drawing, as_json
from bookc.studio.map_editor.reading import Page, WrittenMap, pages_of, revision_of
from bookc.studio.map_editor.saved_files import Change, SavedFile, check_inside, reverted, write_all
from bookc.studio.problems import MOST_LISTED

MOST_UNDONE = 20


class _Save(NamedTuple):
    revision: str
    """Of the map that it wrote."""
    changes: list[Change]


class _Proposal(NamedTuple):
    """What saving a drawing would do."""

    before: Project
    after: Project
    written: WrittenMap
    changes: list[Change]
    renames: dict[str, str]
    other_lines: int


class MapEditor:
    """Use it from one thread at a time."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._on_disk, self._proposed = Checker(for_an_editor=True), Checker()
        self._saves: dict[str, list[_Save]] = defaultdict(list)

    def pages(self) -> list[Json]:
        project = self._subject.read()
        pages = pages_of(project, self._on_disk) if rules_of(project.sources[0]) else ()
        return [{"id": page.id, "title": page.title, "has_map": page.map is not None} for page in pages]

    def folder_of(self, id: str) -> Path:
        return self._page(self._subject.read(), id, self._on_disk).holder.folder

    def open(self, id: str) -> Json:
        project, page, file = self._read(id)
        written, revision, saves = WrittenMap(page, file), revision_of(page, file), self._saves[id]
        declared = (node.head for tree in project.syntax(self._on_disk).values() for node in tree.nodes)
        own = [each for each in declared if isinstance(each, s.Phrase) and each.row == v.declarations.BORDER.id]
        ignored = GAMES[_rules_of(project)].ignored_words
        return {
            "file": relative_name(page.path.as_posix(), project),
            "revision": revision,
            "first": page.map_lines.start,
            "lines": [file.lines[number - 1] for number in page.map_lines],
            "drawing": as_json(written.drawing),
            "is_grid": written.is_grid,
            "can_undo": bool(saves) and saves[-1].revision == revision,
            "markers": [each for each in v.properties.MARKERS.split("|") if each not in ignored],
            "borders": BORDERS.split("|"),
            "own_borders": [fold(each.get("name").text) for each in own],
            "terrains": TERRAINS,
        }

    def check(self, id: str, revision: str, drawing: Drawing) -> Json:
        """The quick checks' messages about the map, and any that saving it would add elsewhere."""
        proposal = self._propose(id, revision, drawing)
        after, written = proposal.after, proposal.written
        known = Counter((each.code, each.message) for each in proposal.before.diagnose(self._on_disk))
        problems = []
        for problem in after.diagnose(self._proposed):
            known[problem.code, problem.message] -= 1
            is_on_map = Path(problem.at.file) == written.page.path and problem.at.line in written.page.map_lines
            if is_on_map or known[problem.code, problem.message] < 0:
                where = None if is_on_map else after.texts[problem.at.file].split("\n")[problem.at.line - 1].strip()
                shown = {name: getattr(problem, name) for name in ("code", "severity", "message", "help")}
                problems.append(shown | {"letters": _letters(problem, written), "line": where})
        return {
            "problems": problems[:MOST_LISTED],
            "is_grid": written.is_grid,
            "renames": proposal.renames,
            "other_lines": proposal.other_lines,
        }

    def save(self, id: str, revision: str, drawing: Drawing) -> Json:
        proposal = self._propose(id, revision, drawing)
        if proposal.renames:
            self._check_renames(proposal)
        write_all(proposal.changes)
        if proposal.changes:
            save = _Save(revision_of(proposal.written.page, proposal.written.file), proposal.changes)
            self._saves[id] = [*self._saves[id], save][-MOST_UNDONE:]
        return self.open(id)

    def undo(self, id: str) -> Json:
        """Takes back this map's last save."""
        if not (saves := self._saves[id]):
            raise BookcError("this map has no save to take back")
        project, page, file = self._read(id)
        if revision_of(page, file) != saves[-1].revision:
            raise Outdated(f"this map has been edited in {page.path.name} since it was saved")
        changes = [reverted(change) for change in saves[-1].changes]
        _check_inside(changes, project, page)
        write_all(changes)
        saves.pop()
        return self.open(id)

    def _page(self, project: Project, id: str, checker: Checker) -> Page:
        _rules_of(project)
        page = next((page for page in pages_of(project, checker) if fold(page.id) == fold(id)), None)
        if page is None:
            raise BookcError(f"the book has no page `{id}`")
        return page

    def _read(self, id: str) -> tuple[Project, Page, SavedFile]:
        project = self._subject.read()
        page = self._page(project, id, self._on_disk)
        return project, page, _file_of(project, page.path)

    def _propose(self, id: str, revision: str, drawing: Drawing) -> _Proposal:
        project, page, file = self._read(id)
        if revision_of(page, file) != revision:
            raise Outdated(f"this map has been changed in {page.path.name} since you opened it")
        written = WrittenMap(page, file)
        was = {space.letter: space.name for space in written.drawing.spaces}
        renames = {
            was[each.letter]: each.name for each in drawing.spaces if was.get(each.letter, each.name) != each.name
        }
        uses = renaming.uses_of(project, self._on_disk, page, renames) if renames else {}
        changes = {}
        for path in {page.path: None} | uses:
            each = file if path == page.path else _file_of(project, path)
            replacements = renaming.renamed_lines(each, uses.get(path, {}))
            if each is file:
                replacements |= writing.replacements_for(written, drawing)
            changes[path] = each.changed(replacements)
        files = {path: SavedFile(path, change.after) for path, change in changes.items()}
        after = self._subject.read({path: each.source.text for path, each in files.items()})
        again = self._read_back(after, id, files[page.path], drawing)
        made = [change for change in changes.values() if change.before != change.after]
        _check_inside(made, project, page)
        return _Proposal(project, after, again, made, renames, sum(map(len, uses.values())))

    def _read_back(self, project: Project, id: str, file: SavedFile, drawing: Drawing) -> WrittenMap:
        """Nothing is saved that wouldn't open as the same drawing."""
        page = self._page(project, id, self._proposed)
        try:
            again = WrittenMap(page, file)
            if _meaning(again.drawing) == _meaning(drawing):
                return again
        except BookcError:
            pass
        found = (each for each in project.diagnose(self._proposed) if Path(each.at.file) == page.path)
        cause = next((f": {each.message}" for each in found if each.at.line in page.map_lines), "")
        raise BookcError(f"this drawing can't be written as a map{cause}")

    def _check_renames(self, proposal: _Proposal) -> None:
        """Some walkthroughs name a space in ways that a rename can't follow."""
        before = _passing(proposal.before, self._on_disk)
        if proposal.after.recheck(self._proposed).book is None and before:
            raise BookcError(
                "a new name can't be tried on the walkthroughs while the book has errors; mend those first"
            )
        if lost := before - _passing(proposal.after, self._proposed):
            names = " and ".join(f"`{old}`" for old in proposal.renames)
            raise BookcError(
                f'the walkthrough "{min(lost)}" would no longer pass; keep the name of {names}, and use Rename in '
                "your text editor, which can follow a walkthrough"
            )


def _rules_of(project: Project) -> str:
    if (rules := rules_of(project.sources[0])) is None:
        raise BookcError("only a Comanauts or an Aftermath book has maps")
    return rules


def _file_of(project: Project, path: Path) -> SavedFile:
    file = SavedFile(path)
    if file.source.text != project.texts[path.as_posix()]:
        raise Outdated(f"{path.name} was saved by another program just now; try again")
    return file


def _check_inside(changes: list[Change], project: Project, page: Page) -> None:
    for change in changes:
        check_inside(change.path, [project.folder, page.holder.folder])


def _meaning(drawing: Drawing) -> object:
    """The same in whatever order the spaces are written."""
    return writing.lines_of(drawing._replace(spaces=tuple(sorted(drawing.spaces))), as_grid=False)


def _passing(project: Project, checker: Checker) -> set[str]:
    report = project.recheck(checker)
    book = report.book
    return {each.title for each in report.walkthroughs if book and not runner.run(each, book).failure}


def _letters(problem: Diagnostic, written: WrittenMap) -> list[str]:
    """Of the spaces whose lines it points at."""
    places = (problem.at, *(label.at for label in problem.related))
    lines = {at.line for at in places if Path(at.file) == written.page.path}
    keys = (key for key, nodes in written.nodes.items() if key[0] != "terrain" and nodes[0].line in lines)
    return sorted({letter for key in keys for letter in key[1:]})
