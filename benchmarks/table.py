"""Sets results beside their targets, as Markdown."""

from dataclasses import dataclass, field

from benchmarks.timing import Result

COLUMNS = ("Book", "bookc s", "inkjs s", "Time ratio", "bookc MB", "inkjs MB", "Memory ratio", "Target", "Result")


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


@dataclass
class Table:
    title: str
    rows: list[tuple[str, ...]] = field(default_factory=list)
    all_met: bool = True

    def add(self, book: str, ours: Result, inkjs: Result, target: Target) -> None:
        limits = target.limits(ours, inkjs)
        missed = ", ".join(limit for limit, kept in limits.items() if not kept)
        failure = ours.problem or (inkjs.problem and f"inkjs gave {inkjs.problem}") or missed
        self.all_met &= not failure
        times = (f"{seconds:.2f}" for seconds in (ours.seconds, inkjs.seconds, ours.seconds / inkjs.seconds))
        memory = f"{ours.megabytes:.0f}", f"{inkjs.megabytes:.0f}", f"{ours.megabytes / inkjs.megabytes:.2f}"
        result = f"**missed**: {failure}" if failure else "met" if limits else "built"
        figures = ["-" if figure == "nan" else figure for figure in (*times, *memory)]
        self.rows.append((book, *figures, ", ".join(limits) or "none", result))

    def as_markdown(self) -> str:
        rows = [COLUMNS, ("---",) * len(COLUMNS), *self.rows]
        lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
        return "\n".join([f"## {self.title}", "", *lines])
