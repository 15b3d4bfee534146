"""A play as the page shows it: the log, the question, the board and the values."""

from bookc.runtime.messages import events as e
from bookc.runtime.model import book as m
from bookc.runtime.session import map_layout
from bookc.runtime.session.engine import Engine
from bookc.runtime.session.game import Game
from bookc.studio.builds import Build, Json
from bookc.studio.log import log_of
from bookc.studio.plays import Play
from bookc.studio.questions import question_of
from bookc.studio.tours import Tour, Way, Witness


def scene_of(play: Play, build: Build) -> Json:
    game, values = play.game, dict(play.game.values)
    events = (event for step in reversed(play.steps) for event in reversed(step.events))
    entries = (event.entry for event in events if isinstance(event, e.EntryBegun))
    return {
        "opening": play.opening._asdict() | {"values": dict(play.opening.values)},
        "page": game.page,
        "leaving": values.get(m.DESTINATION) in build.book.page_of,
        "entry": next(entries, None),
        "steps": len(play.steps),
        "undo_keeps": play.undo_keeps,
        "page_opened": play.page_opened,
        "notices": play.notices,
        "log": log_of(play, build),
        "question": question_of(game, build),
        "values": values,
        "table": game.view() if isinstance(game, Engine) else None,
        "map": _narrators_map(game, build.pages[game.page]) if isinstance(game, Game) else None,
    }


def _narrators_map(game: Game, page: m.Page) -> Json | None:
    """In the form of an engine's view of it."""
    if page.map is None:
        return None
    drawn, spaces = map_layout.of_page(game, page, page.map), page.map.spaces
    letters = {space.id: space.letter for space in spaces}
    return {
        "cells": page.map.cells,
        "spaces": [{"id": s.id, "letter": s.letter, "markers": drawn.spots[s.letter].markers} for s in spaces],
        "borders": [
            {"one": b.one, "other": b.other, "kind": drawn.borders[frozenset((letters[b.one], letters[b.other]))]}
            for b in page.map.borders
        ],
    }


def tour_of(tour: Tour, build: Build) -> Json:
    about = tour.about
    shown = {name: getattr(tour, name) for name in ("lines", "made", "possible", "failure", "strayed", "by_the_rules")}
    if isinstance(about, Way):
        return shown | {"title": f"The way to {about.entry}", "problem": None, "entry": about.entry}
    if not isinstance(about, Witness):
        return shown | {"title": build.walkthroughs[about].title, "problem": None}
    problem = about.problem
    is_still_found = any(
        (each.code, each.message, each.at.file) == (problem.code, problem.message, problem.at.file)
        for each in build.report.diagnostics
    )
    facts = {name: getattr(problem, name) for name in ("code", "severity", "label", "help")}
    mended = build.report.proof == "complete" and not is_still_found
    return shown | {"title": problem.message, "problem": facts | {"at": about.at, "mended": mended}}
