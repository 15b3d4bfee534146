// One play of a book: the loop that every frontend uses. docs/frontends.md describes it.

import { isMade, isOpen, openBook, reports } from "./book.mjs";
import { roll } from "./dice.mjs";
import { IllegalAnswer } from "./errors.mjs";
import { Interpreter } from "./interpreter.mjs";
import { respelt } from "./labels.mjs";
import { Memory } from "./memory.mjs";
import { holdsNames, moveLine } from "./moves.mjs";
import { ANY_RENAME, written } from "./notices.mjs";
import { armFor, asShown, questionOf } from "./questions.mjs";
import { drift, readSave, writeSave } from "./saves.mjs";
import { byFold, fold, quoted, singleSpaced } from "./text.mjs";

const LONGEST_GUESS = 200;
const SAVED = Symbol("saved");

const sum = (faces) => faces.reduce((total, face) => total + face, 0);

/** Draws and setup questions in a row. Only a faulty book has more, and nobody is asked who could stop it. */
const DRAWS_IN_A_ROW = 1000;

/** Read `events`, show `question`, call `answer`; repeat until `question` is null. */
export class Game {
  /** What happened since the last answer. */
  events;
  question;
  /** What edits to the book have cost a resumed game. */
  notices = [];
  #origin; #drawsByHand; #interpreter; #asked; #history; #answersBeforeCheckpoint; #settingUp;

  /** Secret draws and rolls are made by chance, unless `drawsByHand` has them asked like any other question. */
  constructor(compiled, { seed = Math.floor(Math.random() * 2 ** 32), drawsByHand = false, [SAVED]: saved } = {}) {
    const book = (this.book = openBook(compiled));
    const start = { page: book.pageOf.get(book.start), entry: book.entryById.get(book.start), memory: Memory.fresh(book) };
    this.#origin = saved ?? { checkpoint: start, chance: Number(BigInt.asUintN(32, BigInt(seed))), moves: [] };
    this.#drawsByHand = drawsByHand;
    this.#rewind();
    if (saved) this.#takeUp(saved);
    this.#draw();
  }

  /** Opens what `save()` returned, here or in Python. Throws FormatError. */
  static resume(compiled, save) {
    return new Game(compiled, { [SAVED]: readSave(openBook(compiled), save) });
  }

  get page() {
    return this.#interpreter.page.id;
  }

  /** A Map of every variable by its id, as of now. */
  get values() {
    return new Map(this.#interpreter.memory.values);
  }

  /** The `values` that players may be shown. */
  get openValues() {
    return new Map([...this.values].filter(([id]) => isOpen(this.book, id)));
  }

  get ending() {
    return this.events.findLast((event) => event.type === "end") ?? null;
  }

  /** The latest ending's title, as it was written. */
  get endingAsWritten() {
    return this.ending && this.#interpreter.endedBy.title;
  }

  get stuck() {
    return this.events.at(-1)?.type === "stuck" ? this.events.at(-1) : null;
  }

  /** The play so far as walkthrough lines, or null if it didn't begin at the book's own start. */
  get moves() {
    return this.#movesBefore(this.#history.length);
  }

  get canUndo() {
    return this.#lastOwnAnswer() >= 0;
  }

  /** Answers `question` and returns the new `events`. For a roll, null has the game roll. Throws IllegalAnswer. */
  answer(answer = null) {
    let chance = this.#chanceBefore(this.#history.length);
    if (answer === null && this.question && this.#interpreter.asking.op === "roll") {
      const rolled = this.#roll();
      [answer, chance] = [sum(rolled.faces), rolled.chance];
    }
    this.#play(this.#legal(answer), chance);
    this.#draw();
    return this.events;
  }

  /** One of the question's answers with its `{names}` in place of their values, which play doesn't change. */
  asWritten(answer) {
    return this.question ? respelt(answer, this.question.answers, this.#asked.answers) : answer;
  }

  /** Takes back the last answer, if there is one. A resumed game goes back as far as its checkpoint. */
  undo() {
    if (!this.canUndo) return false;
    const kept = this.#history.slice(0, this.#lastOwnAnswer());
    this.#rewind();
    for (const { answer, chance } of kept) this.#play(answer, chance);
    return true;
  }

  save() {
    const since = this.#answersBeforeCheckpoint, { checkpoint, memory } = this.#interpreter;
    return writeSave(this.book, {
      checkpoint,
      memory,
      chance: this.#chanceBefore(since),
      moves: this.#movesBefore(since),
      answers: this.#history.slice(since),
      waitingAt: this.#waitingAt(),
    });
  }

  #rewind() {
    this.#interpreter = new Interpreter(this.book, this.#origin.checkpoint);
    this.#history = [];
    this.#answersBeforeCheckpoint = this.#settingUp = 0;
    this.#listen([]);
  }

  /** Takes over what the interpreter has to tell, and to ask. */
  #listen(earlier) {
    this.#asked = questionOf(this.#interpreter);
    if (this.#interpreter.asking?.secret) this.#asked = { ...this.#asked, kind: "draw" };
    this.question = asShown(this.#asked, this.#interpreter);
    const goesOn = (event) => (event.type === "end" && this.question ? { ...event, goes_on: true } : event);
    this.events = [...earlier, ...this.#interpreter.events.map(goesOn)];
  }

  #roll({ dice, sides } = this.#interpreter.asking) {
    return roll(this.#chanceBefore(this.#history.length), dice, sides);
  }

  #draw() {
    while (this.question?.kind === "draw" && !this.#drawsByHand) {
      const { answers } = this.question, { asking } = this.#interpreter, isRoll = asking.op === "roll";
      const { chance, faces } = this.#roll(isRoll ? asking : { dice: 1, sides: answers.length });
      this.#play(isRoll ? sum(faces) : answers[faces[0] - 1], chance);
    }
  }

  /** The answer as the book spells it. */
  #legal(answer) {
    if (!this.question) throw new IllegalAnswer("the game is over");
    const { kind, prompt, answers } = this.#asked;
    answer = this.asWritten(answer);
    if (kind === "riddle") {
      if (typeof answer === "string") return answer;
      throw new IllegalAnswer("a riddle's answer is text");
    }
    if (typeof answer === "string" || Number.isInteger(answer)) {
      const legal = answers.find((one) => one === answer) ?? answers.find((one) => fold(String(one)) === fold(String(answer)));
      if (legal !== undefined) return legal;
    }
    const range = `${answers[0]} to ${answers.at(-1)}`;
    if (this.#interpreter.asking.op === "roll") throw new IllegalAnswer(`${prompt} totals ${range}`);
    if (typeof answers[0] === "number") throw new IllegalAnswer(`the answer is a number from ${range}`);
    throw new IllegalAnswer(`the answers on offer are ${this.question.answers.map(quoted).join(", ")}`);
  }

  #play(answer, chance) {
    const interpreter = this.#interpreter, { checkpoint } = interpreter, { kind, id } = this.question;
    const arm = armFor(interpreter, answer);
    // A draw is no move of the players', so what they were reading stays in view.
    const earlier = kind === "draw" ? this.events : kind === "roll" ? this.#diceBehind(answer, chance) : [];
    interpreter.take(arm);
    this.#history.push({ kind: reports(arm) ? "event" : kind, question: id, answer, arm: armName(arm), chance });
    if (interpreter.checkpoint !== checkpoint) this.#answersBeforeCheckpoint = this.#history.length;
    this.#listen(earlier);
    this.#settingUp = kind === "draw" || kind === "setup" ? this.#settingUp + 1 : 0;
    if (this.#settingUp > DRAWS_IN_A_ROW && ["choose", "roll"].includes(interpreter.asking?.op)) {
      const message = `play has made ${DRAWS_IN_A_ROW.toLocaleString("en")} draws in a row`;
      this.events = [{ type: "stuck", reason: "loop", message, at: interpreter.asking.at }];
      this.question = this.#asked = null;
    }
  }

  /** The game's own roll, if it made one. It is worked out again so that a replay shows it too. */
  #diceBehind(total, chance) {
    const { faces } = this.#roll();
    return chance !== this.#chanceBefore(this.#history.length) && sum(faces) === total ? [{ type: "rolled", faces, total }] : [];
  }

  #takeUp(saved) {
    const problem = this.#catchUp(saved), { page, entry } = saved.checkpoint;
    if (problem) {
      this.#rewind();
      const where = isMade(page) ? "" : entry ? `, at \`${written(entry.id)}\`` : `, at the table on page \`${written(page.id)}\``;
      this.notices = [...saved.notices, `The book has changed since this save: ${problem}. Play resumes from its checkpoint${where}. ${ANY_RENAME}`];
    } else {
      const { memory, pageOpened } = this.#interpreter;
      this.notices = [...saved.notices, ...drift(this.book, saved, memory)];
      if (pageOpened && !this.events.some((event) => event.type === "page")) this.events.unshift(pageOpened);
    }
    this.notices = [...new Set(this.notices)];
  }

  /** Replays a save's answers, or says why they no longer lead where they did. */
  #catchUp(saved) {
    const { renames } = saved;
    for (const then of saved.answers) {
      const move = then.kind === "draw" ? "a draw" : `\`${moveLine(then)}\``;
      if (this.question?.kind !== (then.kind === "event" ? "action" : then.kind) || !this.#isAt(then.question, renames)) {
        return `the question that ${move} answered is no longer asked there`;
      }
      const { id, answers } = this.#asked, hasNames = typeof then.answer === "string" && holdsNames(then.kind, id, then.answer);
      const answer = hasNames ? renames.text(then.answer, answers.map(String), this.page) : then.answer;
      try {
        this.#play(this.#legal(answer), then.chance);
      } catch (error) {
        if (error instanceof IllegalAnswer) return `${move} is no longer on offer`;
        throw error;
      }
      if (this.#history.at(-1).arm !== then.arm) return `${move} now leads elsewhere`;
    }
    return this.#isAt(saved.waitingAt, renames) ? null : "play no longer comes to the place where it was saved";
  }

  #isAt(saved, renames) {
    const now = this.#waitingAt();
    return now === (this.question?.kind === "table" ? renames.text(saved, [now], this.page) : renames.key(saved, byFold([now])));
  }

  #waitingAt() {
    return this.question?.id ?? (this.ending ? `end ${this.ending.result ?? ""}`.trim() : "stuck");
  }

  #lastOwnAnswer() {
    return this.#history.findLastIndex(({ kind }) => kind !== "draw" || this.#drawsByHand);
  }

  #chanceBefore(count) {
    return (this.#history[count - 1] ?? this.#origin).chance;
  }

  #movesBefore(count) {
    return this.#origin.moves && [...this.#origin.moves, ...this.#history.slice(0, count).map(recorded)];
  }
}

/** A player may type anything at a riddle, and the line must still compile. */
function recorded(then) {
  if (then.kind !== "riddle") return moveLine(then);
  const said = singleSpaced(then.answer), printable = !/(?! )[\p{C}\p{Z}]/u.test(said);
  return moveLine({ ...then, answer: then.arm || (printable && [...said].length <= LONGEST_GUESS) ? said : "" });
}

/** Tells arms apart where the answer alone doesn't, so that a save notices when it leads to another. */
function armName(arm) {
  return arm && "low" in arm ? `${arm.low}..${arm.high}` : arm && "text" in arm ? "right" : "";
}
