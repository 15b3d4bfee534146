"""Sets results beside their targets, as Markdown."""

from dataclasses import dataclass, field
from math import isnan

from benchmarks.timing import Result

COLUMNS = ("Book", "bookc s", "inkjs s", "Time ratio", "bookc MB", "inkjs MB", "Memory ratio")


@dataclass(frozen=True)
class Target:
    time_ratio: float | None = None
    memory_ratio: float | None = None
    under_megabytes: float | None = None

    def limits(self, ours: Result, inkjs: Result) -> dict[str, bool]:
        """Each limit in words, and whether it was kept."""
        limits = {}
        if self.time_ratio is not None:
            limits[f"time ratio ≤ {self.time_ratio:g}"] = ours.seconds <= self.time_ratio * inkjs.seconds
        if self.memory_ratio is not None:
            limits[f"memory ratio ≤ {self.memory_ratio:g}"] = ours.megabytes <= self.memory_ratio * inkjs.megabytes
        if self.under_megabytes is not None:
            limits[f"under {self.under_megabytes:g} MB"] = ours.megabytes < self.under_megabytes
        return limits


def figure(number: float, decimals: int = 2) -> str:
    return "-" if isnan(number) else f"{number:,.{decimals}f}"


@dataclass
class Table:
    title: str
    columns: tuple[str, ...] = COLUMNS
    """Those before the target and the result."""
    rows: list[tuple[str, ...]] = field(default_factory=list)
    all_met: bool = True

    def add_row(self, *cells: str, target: str = "", failure: str = "") -> None:
        self.all_met &= not failure
        self.rows.append((*cells, target or "none", f"**missed**: {failure}" if failure else "met" if target else "-"))

    def add(self, book: str, ours: Result, inkjs: Result, target: Target) -> None:
        """A row of the usual `COLUMNS`."""
        limits = target.limits(ours, inkjs)
        missed = ", ".join(limit for limit, kept in limits.items() if not kept)
        self.add_row(
            book,
            *(figure(ours.seconds), figure(inkjs.seconds), figure(ours.seconds / inkjs.seconds)),
            *(figure(ours.megabytes, 0), figure(inkjs.megabytes, 0), figure(ours.megabytes / inkjs.megabytes)),
            target=", ".join(limits),
            failure=ours.problem or (inkjs.problem and f"inkjs gave {inkjs.problem}") or missed,
        )

    def as_markdown(self) -> str:
        heading = (*self.columns, "Target", "Result")
        rows = [heading, ("---",) * len(heading), *self.rows]
        lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
        return "\n".join([f"## {self.title}", "", *lines])
