// Notices when play goes round for ever without asking anything.

import { sorted } from "./text.mjs";

export const MOST_STEPS = 1_000_000;

/** Brent's cycle detection over the jumps since the last question. Only a repeat of the whole state is a loop. */
export class LoopWatch {
  #jumps = 0;
  #nextSnapshot = 16;
  #snapshot = null;
  /** The entries begun since the snapshot. */
  lap = new Set();

  repeats(entry, { pendingReads, firstTime }, memory) {
    const place = `${pendingReads} ${firstTime} ${entry}`;
    if (this.#snapshot?.place === place && this.#snapshot.memory.equals(memory)) return true;
    if (++this.#jumps === this.#nextSnapshot) {
      this.#snapshot = { place, memory: memory.copy() };
      this.#nextSnapshot *= 2;
      this.lap.clear();
    }
    this.lap.add(entry);
    return false;
  }

  message(forEver) {
    const named = sorted(this.lap).slice(0, 10).map((id) => `\`${id}\``).join(", ") + (this.lap.size > 10 ? " and more" : "");
    if (forEver) return `play goes round ${named} for ever without asking anything`;
    return `play hit the limit of ${MOST_STEPS.toLocaleString("en")} steps without a question, in ${named}`;
  }
}
