// A game as JSON text: a checkpoint and the answers since, all by name, so that it outlives edits.

import { BETWEEN_GAMES, isOpen, offersIn } from "./book.mjs";
import { FormatError, checkEnvelope } from "./errors.mjs";
import { Memory, clamped } from "./memory.mjs";
import { fold, quoted, sorted } from "./text.mjs";

const FORMAT = "bookc-save", VERSION = 1;
const HIDDEN_CHANGE = "The book has changed since this save, and so has something that bookc keeps out of sight.";
const KINDS = ["choose", "action", "test", "roll", "riddle", "event", "table", "setup", "draw"];

// save.schema.json in brief. A function tests a value; a list or an object gives the shape of what it holds.
const isText = (value) => typeof value === "string";
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isTexts = (value) => Array.isArray(value) && value.every(isText);
const isAnswer = (value) => isText(value) || Number.isInteger(value);
const isChance = (value) => Number.isInteger(value) && value >= 0 && value < 2 ** 32;
const isValues = (value) => isObject(value) && Object.values(value).every((held) => isAnswer(held) || typeof held === "boolean");
const SHAPE = {
  format: isText,
  version: Number.isInteger,
  book: isText,
  packs: (value) => value === undefined || isTexts(value),
  checkpoint: {
    page: isText,
    entry: (value) => value === null || isText(value),
    values: isValues,
    seen: isTexts,
    spent: isTexts,
    chance: isChance,
    moves: (value) => value === null || isTexts(value),
  },
  answers: [{ kind: (value) => KINDS.includes(value), question: isText, answer: isAnswer, arm: isText, chance: isChance }],
  waiting_at: isText,
  changed: isValues,
  begun: isTexts,
};

const byFold = (names) => new Map([...names].map((name) => [fold(name), name]));
const shown = (value) => (value === true ? "yes" : value === false ? "no" : value);
// For an id that the book may no longer have. No writer can spell the compiler's own.
const isMadeId = (id) => /[@ ]/.test(id);
const begunSince = (checkpoint, memory) => [...memory.seen].filter((id) => !checkpoint.memory.seen.has(id));

export function writeSave(book, { checkpoint, chance, moves, answers, waitingAt, memory }) {
  const { page, entry, memory: then } = checkpoint;
  const document = {
    format: FORMAT,
    version: VERSION,
    book: book.title,
    packs: book.board?.packs,
    checkpoint: {
      page: page.id,
      entry: entry?.id ?? null,
      values: Object.fromEntries(then.values),
      seen: sorted(then.seen),
      spent: sorted(then.spent.keys()),
      chance,
      moves,
    },
    answers,
    waiting_at: waitingAt,
    changed: Object.fromEntries([...memory.values].filter(([id, value]) => then.values.get(id) !== value)),
    begun: sorted(begunSince(checkpoint, memory)),
  };
  return `${JSON.stringify(document, null, 1)}\n`;
}

/** The save in terms of the book as it now is, with `notices` of what no longer fits. Throws FormatError. */
export function readSave(book, text) {
  let document;
  try {
    document = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    throw new FormatError("this isn't a save, or is a damaged one: it can't be read as JSON");
  }
  checkEnvelope(document, FORMAT, VERSION, "save");
  checkShape(document, SHAPE, "");
  if (fold(document.book) !== fold(book.title)) {
    throw new FormatError(
      `this save is from the book ${quoted(document.book)}, not ${quoted(book.title)} ` +
        '(if the book was only retitled, change "book" in the save to match)',
    );
  }
  const stored = document.checkpoint, notices = [], entries = byFold(book.entryById.keys());
  // First, as the page may be one of a missing pack's.
  checkPacks(book, document.packs ?? [], stored.page);
  const position = positionOf(book, stored, notices), restored = valuesOf(book, stored.values, notices);
  const memory = new Memory(
    [...Memory.fresh(book).values, ...restored],
    stored.seen.map((id) => entries.get(fold(id))).filter(Boolean),
    marksOf(book, stored.spent, notices),
  );
  return {
    checkpoint: { ...position, memory },
    chance: stored.chance,
    moves: stored.moves,
    answers: document.answers,
    waitingAt: document.waiting_at,
    values: new Map([...restored, ...valuesOf(book, document.changed, [])]),
    begun: new Set(document.begun.map((id) => entries.get(fold(id)) ?? id)),
    notices,
  };
}

/** Notices for what the same answers now do differently. */
export function drift(book, save, replayed) {
  const begun = new Set(begunSince(save.checkpoint, replayed));
  const changed = [...save.values].filter(([id, value]) => replayed.values.get(id) !== value);
  const differences = [
    ...changed
      .filter(([id]) => isOpen(book, id))
      .map(([id, value]) => `leave \`${id}\` at ${shown(replayed.values.get(id))}, not ${shown(value)}`),
    ...sorted([...begun, ...save.begun])
      .filter((id) => begun.has(id) !== save.begun.has(id) && !isMadeId(id))
      .map((id) => `${begun.has(id) ? "read" : "skip"} \`${id}\``),
  ];
  if (!differences.length) return changed.length ? [HIDDEN_CHANGE] : [];
  return differences.map((change) => `The book has changed since this save: the same moves now ${change}.`);
}

function checkShape(value, shape, path) {
  const refuse = (where, problem) => {
    throw new FormatError(`this save is damaged at ${where}: ${problem}`);
  };
  const fits = typeof shape === "function" ? shape : Array.isArray(shape) ? Array.isArray : isObject;
  if (!fits(value)) refuse(path, value === undefined ? "it is missing" : "it holds the wrong kind of thing");
  if (Array.isArray(shape)) {
    value.forEach((item, index) => checkShape(item, shape[0], `${path}/${index}`));
  } else if (isObject(shape)) {
    for (const key of Object.keys(value)) if (!Object.hasOwn(shape, key)) refuse(`${path}/${key}`, "it is not expected");
    for (const key of Object.keys(shape)) checkShape(value[key], shape[key], `${path}/${key}`);
  }
}

function checkPacks(book, playedWith, page) {
  const [then, now] = [playedWith, book.board?.packs ?? []].map((packs) => sorted(packs.map(fold)));
  const missing = then.find((pack) => !now.includes(pack)), added = now.find((pack) => !then.includes(pack));
  if (missing !== undefined) {
    throw new FormatError(`this campaign is played with the pack \`${missing}\`, and the book was exported without it`);
  }
  if (added !== undefined && !BETWEEN_GAMES.includes(page)) {
    throw new FormatError(`the pack \`${added}\` can join only between games; finish this game without it first`);
  }
}

function positionOf(book, stored, notices) {
  const named = (nodes, id) => nodes.find((node) => fold(node.id) === fold(id));
  const page = named(book.pages, stored.page);
  if (!page) throw new FormatError(`this save is on page \`${stored.page}\`, which the book no longer has`);
  const entry = stored.entry === null ? null : named(page.entries, stored.entry);
  if (entry !== undefined) return { page, entry };
  const start = named(page.entries, `${page.id}.start`);
  if (!start) throw new FormatError(`this save is at the entry \`${stored.entry}\`, which the book no longer has`);
  notices.push(`The book no longer has the entry \`${stored.entry}\`. Play resumes from the start of its page.`);
  return { page, entry: start };
}

function valuesOf(book, stored, notices) {
  const ids = byFold(book.variableById.keys()), values = new Map();
  const hiddenChange = () => notices.includes(HIDDEN_CHANGE) || notices.push(HIDDEN_CHANGE);
  for (const [name, value] of Object.entries(stored)) {
    const variable = book.variableById.get(ids.get(fold(name)));
    if (!variable) {
      if (value === true && isMadeId(name)) hiddenChange();
      else if (value && !isMadeId(name)) notices.push(`The book no longer declares \`${name}\`, which was ${shown(value)} in this save.`);
      continue;
    }
    const kept = nearestValue(variable, value);
    if (kept !== undefined) values.set(variable.id, kept);
    if (kept !== undefined && (variable.op !== "counter" || kept === value)) continue;
    const outcome = kept === undefined ? "starts afresh" : `is now ${kept}`;
    if (isOpen(book, variable.id)) notices.push(`The book no longer lets \`${name}\` be ${shown(value)}, so it ${outcome}.`);
    else hiddenChange();
  }
  return values;
}

function nearestValue(variable, value) {
  if (variable.op === "counter") return typeof value === "number" ? clamped(variable, value) : undefined;
  if (variable.op === "state") return isText(value) ? byFold(variable.values).get(fold(value)) : undefined;
  return typeof value === "boolean" ? value : undefined;
}

function marksOf(book, stored, notices) {
  const lifetimes = new Map([...offersIn(book)].filter(({ once }) => once).map(({ once }) => [once.key, once.per]));
  for (const key of stored.filter((key) => !lifetimes.has(key))) {
    notices.push(`The book no longer has the once-only \`${key}\`, which this save had used. If it was reworded, it is on offer again.`);
  }
  return stored.filter((key) => lifetimes.has(key)).map((key) => [key, lifetimes.get(key)]);
}
