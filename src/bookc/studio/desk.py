"""All that the studio holds: the latest build, the last good one, and what is being played."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bookc.compiler.incremental import Checker
from bookc.export.folder import relative_name
from bookc.proving import Proof
from bookc.runtime.errors import BookcError
from bookc.runtime.session.engine import Engine
from bookc.studio import problems, saving_walkthroughs
from bookc.studio.builds import Build, Json, Subject
from bookc.studio.carrying_over import Playthrough
from bookc.studio.plays import Answer, Play, PlayOptions
from bookc.studio.problems import Found
from bookc.studio.scenes import scene_of, tour_of
from bookc.studio.tours import Tour, Way, Witness

_SEEDS = 100_000
"""Few enough digits to be remembered."""


class Outdated(BookcError):
    """The page asked about a play that has moved on since it was drawn."""


class Desk:
    """Use it from one thread at a time."""

    def __init__(self, subject: Subject, opening: PlayOptions, proves: bool) -> None:
        self.subject, self._first_opening, self._proves = subject, opening, proves
        self._checker = Checker()
        self.latest: Build | None = None
        self.good: Build | None = None
        self.trouble: str | None = None
        """Why the files couldn't be read or compiled at all."""
        self._proof_trouble: str | None = None
        self._proved_earlier: list[Found] = []
        self._results: dict[str, Json] = {}
        self._untried: list[str] = []
        self._own: Playthrough | None = None
        self._is_carried = False
        self._tour: Tour | None = None
        self._scene: Json | None = None
        self._scenes = 0
        self._pictures: list[int | None] = []

    # Following the files

    def reread(self) -> bool:
        """Whether there is a new build."""
        try:
            project = self.subject.read()
        except BookcError as error:
            self.trouble = str(error)
            return False
        self.trouble = None
        is_new = self.latest is None or project != self.latest.project
        if is_new:
            build = Build(self.latest.number + 1 if self.latest else 1, project, project.recheck(self._checker))
            self.latest, self._proof_trouble = build, None
            if build.report.book:
                self._take_up(build)
        self._pictures = self.good.pictures_saved_at() if self.good else []
        return is_new

    def _take_up(self, build: Build) -> None:
        self.good, self._untried = build, list(build.walkthroughs)
        tour, self._tour, self._scene = self._tour, None, None
        # If carrying it over fails, no play of the old book may be shown with the new.
        self._is_carried = False
        if self._own:
            self._own.carry_over(build.book)
        else:
            self._own = Playthrough(self._first_play(build))
        self._is_carried = True
        if tour:
            try:
                self._tour = tour.carried_over(build)
            except BookcError as error:
                self._own.play.notices = (f"Back to your own game, as {error}.", *self._own.play.notices)

    def _first_play(self, build: Build) -> Play:
        try:
            return Play(build.book, self._first_opening)
        except BookcError as error:
            play = Play(build.book, PlayOptions(self._first_opening.seed))
            play.notices = (f"Play begins in the usual way, as {error}.",)
            return play

    @property
    def needs_proof(self) -> bool:
        build = self.latest
        is_unproved = build is not None and build is self.good and build.report.proof == "skipped"
        return self._proves and is_unproved and self._proof_trouble is None

    def take_proof(self, build: Build, proof: Proof | str) -> None:
        """Or the reason why there is none."""
        if build is not self.latest:
            return
        if isinstance(proof, str):
            self._proof_trouble, self._proved_earlier = proof, []
            return
        verdicts = replace(build.report, diagnostics=proof.diagnostics, undecided=proof.undecided)
        build.report = replace(verdicts, proof=proof.status, never_read=proof.never_read)
        self._proved_earlier = [Found(problem, build) for problem in proof.beyond_quick]

    def try_a_walkthrough(self) -> bool:
        """One at a time, so that a move or a save never waits for them all. False once none is left."""
        if not (self.good and self._untried):
            return False
        key = self._untried.pop(0)
        self._results[key] = problems.result_of(key, self.good)
        return True

    # Playing

    def start(self, opening: PlayOptions) -> None:
        self._own, self._is_carried = Playthrough(Play(self.playable.book, opening)), True
        self._tour = self._scene = None

    def restore(self) -> None:
        """Goes back to the play as it stood before an edit cost it something."""
        if self._own:
            self._own.restore()
        self._tour = self._scene = None

    def discard(self) -> None:
        if self._own:
            self._own.discard()
        self._scene = None

    def answer(self, scene: int, answers: list[Answer]) -> None:
        with self._moving(scene) as play:
            for given, answer in enumerate(answers):
                play.answer(answer, follows_on=given > 0)

    def let_the_bot_play(self, scene: int) -> None:
        with self._moving(scene) as play:
            play.leave_the_turn_to_a_bot()

    def rewind(self, scene: int, kept: int) -> None:
        with self._moving(scene) as play:
            (self._tour or play).rewind(kept)

    def replay_page(self, scene: int) -> bool:
        """False if the moves that led to the page can no longer be made."""
        if opened := self._shown.page_opened:
            self.rewind(scene, opened)
        elif self._own and not self._tour and (play := self._shown.at_the_top_of_the_page()):
            self._own.moved(play)
            self._scene = None
        else:
            return False
        return True

    @contextmanager
    def _moving(self, scene: int) -> Iterator[Play]:
        """If anything goes wrong, play stands where it did."""
        play = self._shown
        if scene != self._scenes:
            raise Outdated("play has moved on since this was shown")
        steps = list(play.steps)
        try:
            yield play
            self._set_the_scene()
        except Exception:
            play.replay(steps)
            raise
        if self._own and self._tour is None:
            self._own.moved(play)

    def keep(self) -> Json:
        kept = saving_walkthroughs.keep(self._shown, self.playable, self.subject)
        file = relative_name(kept.path.as_posix(), self.playable.project)
        told: Json = {"title": kept.title, "at": {"build": 0, "file": file, "line": kept.line}}
        return told | {"by_the_rules": kept.by_the_rules} if isinstance(self._shown.game, Engine) else told

    def tour_witness(self, key: str, made: int) -> None:
        for found in self._found():
            if found.key == key and found.problem.witness is not None:
                self._tour = Tour(self.playable, Witness(found.problem, found.build.spot(found.problem.at)), made)
                self._scene = None
                return
        raise Outdated("that problem is no longer listed")

    def tour_walkthrough(self, key: str, made: int) -> None:
        self._tour, self._scene = Tour(self.playable, key, made), None

    def tour_way(self, way: Way) -> None:
        self._tour, self._scene = Tour(self.playable, way), None

    def go_in_tour(self, made: int) -> None:
        if self._tour is None:
            raise Outdated("nothing is being stepped through")
        self._tour.go(made)
        self._scene = None

    def leave_tour(self) -> None:
        self._tour = self._scene = None

    # Showing

    @property
    def playable(self) -> Build:
        if self.good is None:
            raise BookcError("the book has yet to compile")
        return self.good

    @property
    def _play(self) -> Play | None:
        return self._own.play if self._own and self._is_carried else None

    @property
    def _shown(self) -> Play:
        play = self._tour.play if self._tour else self._play
        if play is None:
            raise BookcError("there is no game to play until the book compiles")
        return play

    def build_numbered(self, number: int) -> Build:
        """The latest stands in for one that has been let go."""
        kept = (self.good, *(found.build for found in self._proved_earlier[:1]))
        return next((build for build in kept if build and build.number == number), self.latest or self.playable)

    def _found(self) -> list[Found]:
        if self.latest is None:
            return []
        found = [Found(problem, self.latest) for problem in self.latest.report.diagnostics]
        if self.needs_proof:
            said = {(each.problem.code, each.problem.message) for each in found}
            found += [each for each in self._proved_earlier if (each.problem.code, each.problem.message) not in said]
        return sorted(found, key=lambda each: each.problem.severity != "error")

    def _set_the_scene(self) -> None:
        self._scene = scene_of(self._shown, self.playable) | {"number": self._scenes + 1}
        self._scenes += 1

    def state(self) -> Json:
        good, latest = self.good, self.latest
        if self._scene is None and self._play:
            self._set_the_scene()
        return {
            "path": self.subject.path.as_posix(),
            "title": good.book.title if good else latest and latest.project.title,
            "packs": good.book.board.packs if good and good.book.board else [],
            "trouble": self.trouble,
            "pictures": f"{hash(tuple(self._pictures)):x}",
            "latest": latest and latest.number,
            "good": good and good.number,
            "checks": self._checks(),
            "scene": self._scene,
            "kept_play": self._own.kept if self._own and not self._tour else None,
            "tour": tour_of(self._tour, good) if self._tour and good else None,
        }

    def _checks(self) -> Json | None:
        latest, found = self.latest, self._found()
        if latest is None:
            return None
        errors = sum(each.problem.severity == "error" for each in found)
        return {
            "errors": errors,
            "warnings": len(found) - errors,
            "problems": [problems.problem_of(each, latest) for each in found[: problems.MOST_LISTED]],
            "proof": "running" if self.needs_proof else latest.report.proof,
            "proof_trouble": self._proof_trouble,
            "undecided": [
                {"at": latest.spot(at), "question": text}
                for at, text in latest.report.undecided[: problems.MOST_LISTED]
            ],
            "walkthroughs": [self._results[key] for key in latest.walkthroughs if key in self._results],
            "untried": len(self._untried) if latest is self.good else 0,
        }


def new_seed() -> int:
    return random.randrange(_SEEDS)
