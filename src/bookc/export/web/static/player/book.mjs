// A compiled book, with its parts found by id.

import { FormatError, checkEnvelope } from "./errors.mjs";

/** The state in which a page that `defers` records where to turn. */
export const DESTINATION = "@destination";
/** The frame's pages on which no game is under way. */
export const BETWEEN_GAMES = ["@between", "@setup"];
const OPEN_BUILTINS = ["players", "insight", "comazone", "mission", "allowance", "clue", "situation"];

const opened = new WeakMap();

/** Whether the compiler made this for a game's frame. */
export function isMade(node) {
  return node.at[3] === 0;
}

/** For the id of a variable or an entry, which the book may no longer have. No writer can spell the compiler's own. */
export function isHidden(id) {
  return /[@ ]/.test(id);
}

/** Takes a compiled book, parsed from its JSON. It is trusted to fit the schema. */
export function openBook(compiled) {
  checkEnvelope(compiled, "bookc-book", 2, "compiled book");
  if (compiled.board && !compiled.worded) {
    throw new FormatError("a board book needs its wording, which `bookc export web -o FILE.mjs` adds");
  }
  if (!opened.has(compiled)) opened.set(compiled, indexed(compiled));
  return opened.get(compiled);
}

function indexed(compiled) {
  const byId = (nodes) => new Map(nodes.map((node) => [node.id, node]));
  return {
    ...compiled,
    variableById: byId(compiled.variables),
    pageById: byId(compiled.pages),
    entryById: byId([...compiled.shared, ...compiled.pages.flatMap((page) => page.entries)]),
    pageOf: new Map(compiled.pages.flatMap((page) => page.entries.map((entry) => [entry.id, page]))),
  };
}

export function isSecret(book, id) {
  return Boolean(book.variableById.get(id)?.secret || book.board?.secrets.includes(id));
}

/** Whether players may see a variable. What the table keeps is no secret, but the story's copy is never right. */
export function isOpen(book, id) {
  if (isSecret(book, id)) return false;
  if (!book.board) return true;
  if (book.board.table_keeps.includes(id)) return false;
  return !isMade(book.variableById.get(id)) || OPEN_BUILTINS.includes(id.replace(/^@/, ""));
}

/** Whether an offer's label is an event's header, and not an action's words. */
export function reports(offer) {
  return Boolean(offer?.event) && offer.event.row !== "event action";
}

/** Every action and option, at any depth. */
export function* offersIn(book) {
  const arms = [...book.entryById.values(), ...book.pages.flatMap((page) => page.actions)];
  for (const arm of arms) {
    if ("label" in arm) yield arm;
    for (const s of arm.body) {
      arms.push(...[s.options, s.branches, s.arms, s.answers, s.otherwise, s.passed, s.failed, s.arm].flat().filter(Boolean));
    }
  }
}
