// Walks the compiled book from one question to the next.

import { DESTINATION, isMade } from "./book.mjs";
import { filled } from "./labels.mjs";
import { LoopWatch, MOST_STEPS } from "./loops.mjs";
import { ENDS_WITH, clamped, startingValue } from "./memory.mjs";
import { fill, render } from "./prose.mjs";
import { quoted } from "./text.mjs";

function nameOf(routine) {
  if (!("id" in routine)) return `the action ${quoted(routine.label)}`;
  return routine.id.includes("@") ? "a trigger" : `entry \`${routine.id}\``;
}

export class Interpreter {
  events = [];
  /** Where play waits: a statement, a page, or null. */
  asking = null;
  offers = [];
  /** The latest ending, as it was written. */
  endedBy = null;
  // A reading is an entry or action under way. `blocks` holds what is left of each open block, innermost last, and
  // `pendingReads` numbers the whole chain of readings that wait for it, so that two chains compare at once.
  #readings = [];
  #chains = new Map();
  #chainCount = 0;
  #watch = new LoopWatch();
  #expiring = {};

  /** A checkpoint is a moment when nothing is half read: about to begin `entry`, or at the table if that is null. */
  constructor(book, checkpoint) {
    this.book = book;
    this.checkpoint = checkpoint;
    this.page = checkpoint.page;
    this.memory = checkpoint.memory.copy();
    this.#announcePage(0);
    if (checkpoint.entry) this.#arrive(checkpoint.entry);
    else this.#returnToTable(null);
    this.#run();
  }

  /** Answers the pending question, and plays on to the next. */
  take(arm) {
    const atTable = this.asking === this.page;
    this.asking = null;
    this.events = [];
    this.#watch = new LoopWatch();
    if (arm?.cost) this.#assign(arm.cost.variable, this.memory.values.get(arm.cost.variable) - arm.cost.amount);
    if (arm?.once) this.memory.spent.set(arm.once.key, arm.once.per);
    if (atTable) {
      this.#expire("guess");
      this.#readings.push({ routine: arm, firstTime: false, blocks: [], pendingReads: 0 });
    }
    this.#enter(arm);
    this.#run();
  }

  #run() {
    for (let steps = 0; !this.asking && this.#readings.length; steps++) {
      if (steps === MOST_STEPS) return this.#stopLooping(false);
      const reading = this.#readings.at(-1);
      if (!reading.blocks.length) {
        this.#readings.pop();
        if (!this.#readings.length) this.#runOut(reading.routine);
        continue;
      }
      const { done, value: statement } = reading.blocks.at(-1).next();
      if (done) reading.blocks.pop();
      else this.#execute(statement, reading);
    }
  }

  #execute(statement, reading) {
    const { book, memory, events } = this, { firstTime } = reading;
    switch (statement.op) {
      case "prose": {
        const paragraph = render(statement, book, memory, firstTime);
        return paragraph && events.push(paragraph);
      }
      case "note": return events.push({ type: "note", text: this.filled(statement) || statement.text });
      case "picture": return events.push({ type: "picture", path: statement.path, description: this.filled(statement) || statement.description });
      case "cue": return events.push({ type: "cue", name: statement.name });
      case "put": return this.#assign(statement.variable, statement.value);
      case "store": return this.#store(statement);
      case "if":
        return this.#enter(statement.branches.find(({ condition }) => memory.holds(condition, firstTime)) ?? statement.otherwise);
      case "choose": return this.#choose(statement, reading);
      case "test":
      case "roll":
      case "riddle": return this.#ask(statement);
      case "link": return this.#follow(statement, reading);
      case "stop": return reading.blocks.splice(0);
      case "end":
        this.endedBy = statement;
        this.#finish({ type: "end", result: statement.result, title: this.filled(statement) || statement.title, goes_on: false });
        return statement.then && this.#turnTo(statement.then);
      case "assert": return;

      // Only board books have the rest.
      case "do": return this.#direct(statement.effect, statement.said);
      case "each":
        if (statement.asks) return this.#ask(statement);
        this.#direct(statement.over, statement.said);
        return this.#enter(statement.arm);
      case "ask": {
        const unknown = memory.values.get(statement.variable) === startingValue(book.variableById.get(statement.variable));
        return unknown && this.#ask(statement);
      }
      case "scene":
        this.#readings.push({ ...reading, blocks: [], pendingReads: this.#chain(reading, statement), isScene: true });
        return this.#enter(statement.arm);
      case "expire": return this.#expire(statement.lifetime);
      case "depart": return this.isLeaving && this.#turnTo(memory.values.get(DESTINATION));
    }
  }

  /** Whether a page that `defers` has recorded where to turn. */
  get isLeaving() {
    return this.book.pageOf.has(this.memory.values.get(DESTINATION));
  }

  #ask(asking) {
    this.asking = asking;
  }

  #enter(arm) {
    if (arm) this.#readings.at(-1).blocks.push(arm.body.values());
  }

  #direct(phrase, wording) {
    if (wording.length) this.events.push({ type: "effect", row: phrase.row, text: fill(wording, this.memory) });
    this.#expire("guess");
  }

  #store({ verb, variable, value }) {
    const by = this.memory.number(value), held = this.memory.values.get(variable);
    this.#assign(variable, clamped(this.book.variableById.get(variable), { set: by, raise: held + by, lower: held - by }[verb]));
  }

  #assign(variable, value) {
    if (this.memory.values.get(variable) === value) return;
    this.memory.values.set(variable, value);
    const declared = this.book.variableById.get(variable);
    if (!isMade(declared) && !declared.secret) this.events.push({ type: "changed", variable, value });
  }

  #choose(statement, reading) {
    this.offers = statement.options.filter((option) => this.#offered(option, reading.firstTime));
    if (this.offers.length) this.#ask(statement);
    else if (statement.otherwise) this.#enter(statement.otherwise);
    else this.#stick("dead-end", `a \`choose\` in ${nameOf(reading.routine)} has no option left to offer`, statement);
  }

  #offered({ once, cost, condition }, firstTime) {
    if (once && this.memory.spent.has(once.key)) return false;
    if (cost && this.memory.values.get(cost.variable) - cost.amount < this.book.variableById.get(cost.variable).low) return false;
    return !condition || this.memory.holds(condition, firstTime);
  }

  #follow(link, reading) {
    const entry = this.book.entryById.get(link.entry), readings = this.#readings;
    if (link.verb === "read") {
      this.#begin(entry, this.#chain(reading, link));
      // Only a jump can close a loop, since a cycle of reads doesn't compile.
      this.#watch.lap.add(entry.id);
    } else if (link.verb === "goto") {
      readings.pop();
      this.#begin(entry, reading.pendingReads, reading.isScene);
      this.#watchForLoop(entry);
    } else if (this.page.defers && !link.at_once) {
      if (!this.isLeaving) this.memory.values.set(DESTINATION, entry.id);
      while (readings.length > 1 && !readings.at(-1).isScene) readings.pop();
      readings.at(-1).blocks.length = 0;
    } else {
      this.#turnTo(entry.id);
    }
  }

  #chain({ pendingReads, firstTime }, call) {
    if (!this.#chains.has(call)) this.#chains.set(call, {});
    return (this.#chains.get(call)[`${pendingReads} ${firstTime}`] ??= ++this.#chainCount);
  }

  #watchForLoop(entry) {
    if (this.#watch.repeats(entry.id, this.#readings.at(-1), this.memory)) this.#stopLooping(true);
  }

  #turnTo(id) {
    const entry = this.book.entryById.get(id);
    this.#readings.length = 0;
    this.page = this.book.pageOf.get(id);
    // The page is told of first, but its title shows what the new visit begins with.
    const told = this.events.length;
    this.#expire("visit");
    this.#announcePage(told);
    this.checkpoint = { page: this.page, entry, memory: this.memory.copy() };
    this.#arrive(entry);
    this.#watchForLoop(entry);
  }

  /** The event that opens the page, if players are to see one. */
  get pageOpened() {
    const { id } = this.page, title = this.filled(this.page) || this.page.title;
    return title || !isMade(this.page) ? { type: "page", page: id, title } : null;
  }

  #announcePage(index) {
    if (this.pageOpened) this.events.splice(index, 0, this.pageOpened);
  }

  filled(node) {
    return filled(node, this.book, this.memory.values);
  }

  #expire(lifetime) {
    const ended = ENDS_WITH[lifetime], { spent, seen } = this.memory;
    this.#expiring[lifetime] ??= this.book.variables.filter((variable) => ended.includes(variable.lasts));
    for (const variable of this.#expiring[lifetime]) this.#assign(variable.id, startingValue(variable));
    if (lifetime !== "guess") for (const [key, per] of spent) if (ended.includes(per)) spent.delete(key);
    if (ended.includes("game")) seen.clear();
  }

  #arrive(entry) {
    this.#begin(entry, 0);
    this.#enter({ body: this.page.arrival ?? [] });
  }

  #begin(entry, pendingReads, isScene = false) {
    this.#readings.push({ routine: entry, firstTime: !this.memory.seen.has(entry.id), blocks: [], pendingReads, isScene });
    this.#enter(entry);
    this.memory.seen.add(entry.id);
    if (!isMade(entry)) this.events.push({ type: "entry", entry: entry.id });
  }

  #runOut(routine) {
    const upkeep = this.book.entryById.get(this.page.upkeep);
    if (upkeep && routine !== upkeep) this.#begin(upkeep, 0);
    else this.#returnToTable(routine);
  }

  #returnToTable(ranOut) {
    this.offers = this.page.actions.filter((action) => this.#offered(action, false));
    if (this.offers.length) {
      this.#ask(this.page);
      this.checkpoint = { page: this.page, entry: null, memory: this.memory.copy() };
    } else {
      const cause = ranOut ? `${nameOf(ranOut)} ran out, and ` : "";
      this.#stick("dead-end", `${cause}page \`${this.page.id}\` has no action left to offer`, ranOut ?? this.page);
    }
  }

  #stopLooping(forEver) {
    // Players need to read the loop once, not every lap that it took to notice.
    const begun = new Set();
    for (const [index, { type, entry }] of this.events.entries()) {
      if (type !== "entry") continue;
      if (begun.has(entry) && this.#watch.lap.has(entry)) this.events.length = index;
      begun.add(entry);
    }
    this.#stick("loop", this.#watch.message(forEver), this.#readings.at(-1).routine);
  }

  #stick(reason, message, { at }) {
    this.#finish({ type: "stuck", reason, message, at });
  }

  #finish(event) {
    this.#readings.length = 0;
    this.events.push(event);
  }
}
