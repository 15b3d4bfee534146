// What the story remembers, and the meaning of conditions and values.

const COMPARISONS = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** The lifetimes that end when each does. */
export const ENDS_WITH = {
  guess: ["guess"],
  turn: ["turn"],
  visit: ["guess", "turn", "visit"],
  comazone: ["comazone"],
  game: ["guess", "turn", "visit", "comazone", "game"],
  campaign: ["guess", "turn", "visit", "comazone", "game", "campaign"],
};

export function startingValue(variable) {
  return variable.op === "counter" ? variable.starts : variable.op === "state" ? variable.values[0] : false;
}

export function clamped(counter, value) {
  return Math.max(counter.low, Math.min(counter.high, value)) + 0; // Adding 0 turns -0 into 0.
}

export class Memory {
  /** `spent` maps the key of each spent `once` mark to how long it lasts. */
  constructor(values, seen = [], spent = []) {
    this.values = new Map(values);
    this.seen = new Set(seen);
    this.spent = new Map(spent);
  }

  static fresh(book) {
    return new Memory(book.variables.map((variable) => [variable.id, startingValue(variable)]));
  }

  copy() {
    return new Memory(this.values, this.seen, this.spent);
  }

  equals(other) {
    for (const [id, value] of this.values) if (other.values.get(id) !== value) return false;
    const sameKeys = (mine, theirs) => mine.size === theirs.size && [...mine.keys()].every((key) => theirs.has(key));
    return sameKeys(this.seen, other.seen) && sameKeys(this.spent, other.spent);
  }

  holds(condition, firstTime) {
    switch (condition.op) {
      case "is_set":
      case "has": return this.values.get(condition.variable);
      case "is": return this.values.get(condition.variable) === condition.value;
      case "seen": return this.seen.has(condition.entry);
      case "first_time": return firstTime;
      case "compare": return COMPARISONS[condition.comparator](this.number(condition.left), this.number(condition.right));
      case "not": return !this.holds(condition.condition, firstTime);
      case "all": return condition.conditions.every((inner) => this.holds(inner, firstTime));
      case "any": return condition.conditions.some((inner) => this.holds(inner, firstTime));
    }
  }

  /** Exact, since a value that could pass 10^15 doesn't compile. */
  number(value) {
    switch (value.op) {
      case "number": return value.value;
      case "count": return this.values.get(value.variable);
      case "sum": return value.terms.reduce((total, term) => total + this.number(term), 0);
      case "times": return value.factor * this.number(value.value);
      case "half": return (value.rounded === "up" ? Math.ceil : Math.floor)(this.number(value.value) / 2);
    }
  }
}
