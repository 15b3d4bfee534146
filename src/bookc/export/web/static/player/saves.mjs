// A game as JSON text: a checkpoint and the answers since, all by name, so that it outlives edits.

import { BETWEEN_GAMES, isHidden, isMade, isOpen, isSecret } from "./book.mjs";
import { FormatError, checkEnvelope } from "./errors.mjs";
import { renamedMoves } from "./moves.mjs";
import { ANY_RENAME, HIDDEN_CHANGE, hint, shown, undeclared, written } from "./notices.mjs";
import { Renames } from "./renames.mjs";
import { carriedValues, nearestValue, restore } from "./restoring.mjs";
import { byFold, fold, quoted, sorted } from "./text.mjs";

const FORMAT = "bookc-save", VERSION = 1;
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
  const stored = document.checkpoint, entries = byFold(book.entryById.keys());
  const [then, now] = [document.packs ?? [], book.board?.packs ?? []].map((packs) => sorted(packs.map(fold)));
  const missing = then.find((pack) => !now.includes(pack)), added = now.find((pack) => !then.includes(pack));
  // First, as the page may be one of a missing pack's.
  if (missing !== undefined) {
    throw new FormatError(`this campaign is played with the pack \`${missing}\`, and the book was exported without it`);
  }
  const renames = new Renames(book, Object.keys(stored.values)), { chance } = stored;
  const { checkpoint, values, abandoned, notices } = restore(renames, stored);
  if (added !== undefined && !BETWEEN_GAMES.includes(checkpoint.page.id)) {
    throw new FormatError(`the pack \`${added}\` can join only between games; finish this game without it first`);
  }
  const restored = { checkpoint, chance, renames, notices };
  if (abandoned) return { ...restored, moves: null, answers: [], waitingAt: checkpoint.page.id, values, begun: new Set() };
  return {
    ...restored,
    moves: stored.moves && renamedMoves(renames, stored.moves),
    answers: document.answers,
    waitingAt: document.waiting_at,
    values: asSaved(renames, values, document.changed),
    begun: new Set(document.begun.map((id) => renames.entry(id)).map((id) => entries.get(fold(id)) ?? id)),
  };
}

/** What the book can no longer hold is kept too, for `drift` to name, unless only the compiler knew of it. */
function asSaved(renames, atTheCheckpoint, changed) {
  const { book } = renames, carried = carriedValues(renames, changed), values = new Map([...atTheCheckpoint, ...carried]);
  for (const [id, value] of Object.entries(changed)) {
    const variable = renames.variable(id), today = renames.variableId(id);
    if (!variable && !isHidden(id) && !book.variableById.has(today)) {
      values.set(today, value);
    } else if (variable && !carried.has(variable.id)) {
      values.delete(variable.id);
      if (isOpen(book, variable.id) || isSecret(book, variable.id)) values.set(variable.id, value);
    }
  }
  return values;
}

/** Notices for what the same answers now do differently. */
export function drift(book, save, replayed) {
  const begun = new Set(begunSince(save.checkpoint, replayed)), known = book.variableById;
  const isTheStorys = (id) => known.has(id) && known.get(id).lasts !== "guess" && !book.board?.table_keeps.includes(id);
  const changed = [...save.values].filter(([id, value]) => isTheStorys(id) && replayed.values.get(id) !== value);
  const advice = (id, value) => (nearestValue(known.get(id), value) === undefined ? ` ${ANY_RENAME}` : "");
  const said = [
    ...changed
      .filter(([id]) => isOpen(book, id))
      .map(([id, value]) => `leave \`${written(id)}\` at ${shown(replayed.values.get(id))}, not ${shown(value)}.${advice(id, value)}`),
    ...sorted([...begun, ...save.begun])
      .filter((id) => begun.has(id) !== save.begun.has(id) && !isHidden(id))
      .map((id) => `${replayed.seen.has(id) ? "read" : "skip"} \`${written(id)}\`.${book.entryById.has(id) ? "" : ` ${hint("entry", id)}`}`),
  ].map((change) => `The book has changed since this save: the same moves now ${change}`);
  // A variable that was renamed has been given its value again, under the new name.
  const added = [...replayed.values].filter(([id]) => !save.values.has(id) && !isMade(known.get(id))).map(([, now]) => now);
  const lost = [...save.values].filter(([id, value]) => !known.has(id) && value !== false && !added.includes(value));
  return [...lost.map(([id, value]) => undeclared(id, value)), ...(changed.length && !said.length ? [HIDDEN_CHANGE] : said)];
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
