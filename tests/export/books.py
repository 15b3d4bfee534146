"""The books that several of these modules export. Each is compiled once."""

from functools import cache
from pathlib import Path

from bookc.export.job import Job
from bookc.project import find_book
from tests.support import ROOT

SHIPPED = ["ferry.book", "comanauts", "aftermath"]
DEPOT, KILN = Path(__file__).with_name("depot.book"), ROOT / "conformance" / "books" / "comanauts.book"
"""For tests that quote a board book, since the shipped ones are free to change."""


def checked(path, packs=(), effort=0):
    project = find_book(path).with_packs(packs)
    report = project.check(effort)
    assert report.book is not None, report.errors
    return project, report


def job_of(project, report):
    return Job(project, report.book)


@cache
def shipped(name):
    """The project and the report of a shipped book with all of its packs, whose walkthroughs the report holds too."""
    packs = ROOT / "books" / f"{name}_packs"
    return checked(ROOT / "books" / name, [packs] if packs.exists() else [])


@cache
def depot():
    return checked(DEPOT)
