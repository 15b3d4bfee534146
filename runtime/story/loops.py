"""Notices when play goes round for ever without asking anything."""

from bookc.runtime import limits
from bookc.runtime.model.hidden_ids import entry_in_words
from bookc.runtime.model.memory import Memory

JUMPS_BEFORE_WATCHING = 16


class LoopWatch:
    """Brent's cycle detection over the jumps since the last question.

    A loop that counts its way out is no fault, so only a repeat of the whole state counts as one.
    """

    def __init__(self) -> None:
        self.jumps = 0
        self.lap: list[str] = []
        """The entries begun since the snapshot, in order."""
        self._snapshot: tuple[str, object, Memory] | None = None

    def repeats(self, entry: str, pending_reads: object, memory: Memory) -> bool:
        """Asked at each jump from `JUMPS_BEFORE_WATCHING` on. A snapshot is taken at each power of two."""
        if self.jumps > JUMPS_BEFORE_WATCHING and self._snapshot == (entry, pending_reads, memory):
            return True
        if self.jumps.bit_count() == 1:
            self._snapshot, self.lap = (entry, pending_reads, memory.copy()), []
        return False

    def message(self, for_ever: bool) -> str:
        entries = list(dict.fromkeys(map(entry_in_words, sorted(self.lap))))
        named = ", ".join(entries[:10]) + (" and more" if len(entries) > 10 else "")
        if for_ever:
            return f"play goes round {named} for ever without asking anything"
        return f"play hit the limit of {limits.STEPS_WITHOUT_A_QUESTION:,} steps without a question, in {named}"
