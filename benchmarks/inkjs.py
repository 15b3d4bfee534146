"""The yardstick: the compiler of the npm package inkjs, at the version that package.json pins."""

import json
import shutil
import subprocess
from pathlib import Path

from benchmarks import story
from benchmarks.timing import BenchmarkError, Job, Run, last_line

FOLDER = Path(__file__).parent
PACKAGE = FOLDER / "node_modules" / "inkjs"
COMPILER = ("node", PACKAGE / "bin" / "inkjs-compiler.js")


def install() -> str:
    """Fetches the pinned version unless it is there, and returns its number."""
    for program in ("node", "npm"):
        if shutil.which(program) is None:
            raise BenchmarkError(f"`{program}` is not on the PATH; install Node.js to compare with inkjs")
    pinned: str = json.loads((FOLDER / "package.json").read_bytes())["dependencies"]["inkjs"]
    manifest = PACKAGE / "package.json"
    if not manifest.exists() or json.loads(manifest.read_bytes())["version"] != pinned:
        command = ["npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
        done = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, check=False)
        if done.returncode:
            raise BenchmarkError(f"npm could not install inkjs {pinned} into {FOLDER}:\n{done.stderr.strip()}")
    return pinned


def job(tale: story.Story, folder: Path) -> Job:
    """Writes the story as ink into `folder`. A run counts only if it is silent and its output holds every entry."""
    entries = len(tale.entries)
    source, output = folder / f"story-{entries}.ink", folder / f"story-{entries}.ink.json"
    source.write_text(story.as_ink(tale), encoding="utf-8")

    def judge(run: Run) -> str:
        if run.status or run.stderr.strip() or not output.exists():
            raise BenchmarkError(f"inkjs did not compile {source.name} cleanly: {last_line(run.stderr)}")
        knots = json.loads(output.read_text(encoding="utf-8-sig"))["root"][-1]
        output.unlink()
        stitches = sum(name.startswith("entry_") for knot in knots.values() for name in knot[-1] or ())
        if stitches != entries:
            raise BenchmarkError(f"inkjs compiled {stitches:,} of the {entries:,} entries of {source.name}")
        return ""

    return Job(f"inkjs {entries:,}", (*COMPILER, "-o", output, source), judge)
