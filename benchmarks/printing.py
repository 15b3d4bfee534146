"""The memory that `bookc export pdf` takes for board books of growing size."""

import sys

from benchmarks import campaigns
from benchmarks.table import Table, figure
from benchmarks.timing import Settings, last_line, run

SIZES = (11, 33, 60)
_MOST_MEGABYTES = 1500
# Typst runs in a second process, so the two peaks are added.
_EXPORT = """
import atexit, resource, sys
from bookc.cli.main import main
peaks = lambda: sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
atexit.register(lambda: print(peaks() * (1 if sys.platform == "darwin" else 1024) / 1e6))
main()
"""


def measure(settings: Settings) -> Table:
    """Once each, since memory hardly varies."""
    table = Table("Printing", ("Comazones", "bookc s", "bookc MB"))
    for size in settings.cases:
        folder = settings.folder / f"print-{size}"
        book = campaigns.comanauts(int(size)).write(folder)
        done = run([sys.executable, "-c", _EXPORT, "export", "pdf", *book, "-o", folder / "book.pdf"], settings.timeout)
        target = f"under {_MOST_MEGABYTES} MB"
        if done is None or done.status:
            table.add_row(
                size, "-", "-", target=target, failure=last_line(done.stderr) if done else "no result in time"
            )
        else:
            megabytes = float(last_line(done.stdout))
            failure = "" if megabytes < _MOST_MEGABYTES else target
            table.add_row(size, figure(done.seconds), figure(megabytes, 0), target=target, failure=failure)
    return table
