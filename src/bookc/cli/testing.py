"""`bookc test`: runs walkthroughs."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from bookc.cli.checking import show
from bookc.cli.outputs import JUNIT, Output
from bookc.cli.render.excerpts import Excerpts
from bookc.cli.render.terminal import Terminal, printable
from bookc.compiler.pipeline import Report
from bookc.dsl.diagnostic import Label, Location
from bookc.dsl.wording import counted, names
from bookc.project import Project, find_shelf
from bookc.runtime.text import quoted
from bookc.runtime.walkthroughs import runner


class _Case(NamedTuple):
    name: str
    at: Location
    failure: str = ""
    tag: str = "failure"


def test(paths: Sequence[Path], junit: Path | None, packs: Sequence[Path], force: bool) -> int:
    terminal, shelf = Terminal(), find_shelf(paths, packs)
    output = junit and Output(junit, JUNIT, [*shelf.projects, *shelf.strays], force)
    suites = [(project, _run(terminal, project, project.check())) for project in shelf.projects]
    suites += [(pack, _run(terminal, pack, shelf.report_on(pack))) for pack in shelf.strays]
    cases = [case for _, suite in suites for case in suite]
    failed = sum(bool(case.failure) for case in cases)
    terminal.say(f"{len(cases) - failed} passed, {failed} failed", "bold", "red" if failed else "green")
    if output:
        output.write(_junit(suites))
    return int(failed > 0)


def _run(terminal: Terminal, project: Project, report: Report) -> list[_Case]:
    if report.book is None:
        show(terminal, project, report)
        terminal.say()
        errors = "\n".join(f"{error.at.file}:{error.at.line}: {error.message}" for error in report.errors)
        return [_Case("the book compiles", report.errors[0].at, errors, "error")]
    terminal.say(f"{project.name}: {report.book.title}", "bold")
    cases, seen, excerpts = [], set[str](), Excerpts(terminal, project.texts)
    for script in (script for script in report.walkthroughs if project.concerns(script.at)):
        run = runner.run(script, report.book)
        failure = run.failure
        seen |= run.read
        verdict = terminal.styled("FAIL", "bold", "red") if failure else terminal.styled("ok  ", "green")
        how = terminal.styled(" by the full rules" if script.by_the_rules else "", "dim")
        terminal.write("  ", verdict, terminal.styled(f" {quoted(script.title)}"), how)
        if failure is None:
            cases.append(_Case(script.title, project.locate(script.at)))
            continue
        at = project.locate(failure.at)
        excerpts.show(Label(at, ""))
        terminal.say(f"  expected: {failure.expected}\n  happened: {failure.happened}")
        terminal.say(f"  {run.advice}\n" if run.advice else "")
        told = f"{at.file}:{at.line}: expected {failure.expected}, but {failure.happened}"
        cases.append(_Case(script.title, at, f"{told}\n{run.advice}" if run.advice else told))
    if left_out := (project.packs[-1] if project.for_last_pack else project).unread:
        excerpts.diagnostics(left_out)
        cases += [
            _Case("every folder is read", each.at, f"{each.at.file}: {each.message}", "error") for each in left_out
        ]
    if not cases:
        terminal.say("  It has no walkthroughs. `bookc play --record walkthroughs.book` writes one as you play.")
    entries = [entry.id for entry in report.book.written_entries if project.concerns(entry.at)]
    seen &= set(entries)
    if entries:
        percent = 100 * len(seen) // len(entries)
        terminal.say(f"  Coverage: {len(seen)} of {counted(len(entries), 'entry', 'entries')} read ({percent}%).")
    if cases and (unread := [id for id in entries if id not in seen]):
        terminal.say(f"  Not read: {names(unread, most=20)}.")
    terminal.say()
    return cases


def _junit(suites: Sequence[tuple[Project, list[_Case]]]) -> str:
    root = ElementTree.Element("testsuites")
    for project, cases in suites:
        name, tags = printable(project.subject.as_posix()), [case.tag for case in cases if case.failure]
        counts = {"tests": len(cases), "failures": tags.count("failure"), "errors": tags.count("error")}
        suite = ElementTree.SubElement(root, "testsuite", {"name": name} | {key: str(n) for key, n in counts.items()})
        for case in cases:
            element = ElementTree.SubElement(
                suite,
                "testcase",
                name=printable(case.name),
                classname=name,
                file=printable(case.at.file),
                line=str(case.at.line),
            )
            if case.failure:
                text = printable(case.failure)
                ElementTree.SubElement(element, case.tag, message=text.partition("\n")[0]).text = text
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"
