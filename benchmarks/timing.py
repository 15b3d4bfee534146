"""Times cold processes in turn, so that a busy spell of the machine falls on all of them alike."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

STOPWATCH = Path(__file__).with_name("stopwatch.py")
BOOKC = (sys.executable, "-m", "bookc")


class BenchmarkError(Exception):
    """Nothing can be compared."""


@dataclass(frozen=True)
class Settings:
    """What the command line asks of a suite."""

    seeds: Sequence[int]
    repeats: int
    timeout: float
    folder: Path
    """For scratch files."""
    cases: Sequence[str] = ()

    def named(self, case: str, seed: int) -> str:
        return f"{case}, seed {seed}" if len(self.seeds) > 1 else case


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    status: int
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Job:
    name: str
    command: tuple[str | Path, ...]
    judge: Callable[[Run], str]
    """Says what is wrong with a run's result, or nothing."""


@dataclass(frozen=True)
class Result:
    """The medians of a job's runs (NaN if none finished), and the first thing that was wrong with any."""

    seconds: float
    megabytes: float
    problem: str


def run(command: Sequence[str | Path], timeout: float) -> Run | None:
    """None if it took too long."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report")
        watched = [sys.executable, "-I", "-S", str(STOPWATCH), str(report), *map(str, command)]
        pipe = subprocess.PIPE
        with subprocess.Popen(watched, stdout=pipe, stderr=pipe, encoding="utf-8", start_new_session=True) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                return None
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        if not report.exists():
            raise BenchmarkError(f"`{command[0]}` could not be started: {last_line(stderr)}")
        seconds, peak_bytes, status = report.read_text(encoding="utf-8").split()
    return Run(float(seconds), int(peak_bytes) / 1e6, int(status), stdout, stderr)


def interleaved(jobs: Sequence[Job], repeats: int, timeout: float) -> list[Result]:
    """A job whose result is wrong, or that takes too long, is not repeated."""
    runs: list[list[Run]] = [[] for _ in jobs]
    problems = [""] * len(jobs)
    for repeat in range(1, repeats + 1):
        for index, job in enumerate(jobs):
            if not problems[index]:
                print(f"{repeat}/{repeats} {job.name}", file=sys.stderr)
                outcome = run(job.command, timeout)
                problems[index] = job.judge(outcome) if outcome else f"no result in {timeout:g} s"
                runs[index] += [outcome] if outcome else []
    nothing = [float("nan")]
    return [
        Result(median([r.seconds for r in done] or nothing), median([r.megabytes for r in done] or nothing), problem)
        for done, problem in zip(runs, problems, strict=True)
    ]


def last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2] or "no message"
