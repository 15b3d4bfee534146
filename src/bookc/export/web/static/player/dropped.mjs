// Decides which of a save's variables are a loss, once the book no longer declares them. runtime/persistence/dropped_variables.py says why.

import { BETWEEN_GAMES, isHidden, isMade } from "./book.mjs";
import { startingValue } from "./memory.mjs";
import { ANY_RENAME, HIDDEN_CHANGE, gone, shown, undeclared } from "./notices.mjs";
import { bare, fold, partition, rpartition } from "./text.mjs";

// The names that the compiler gives to hidden variables.
const OF_A_CARD =
  /^(?:(?:goal of|gain|lose|success|failure) )?(\S+) (stickered|complete|completed this game|in the Nexus|in play|undefeated|due|due here)$/;
const OF_SPACES = /^(?:border|way opened from|moved to|objective on|insight on) (\S+)(?: (?:to )?(\S+))?$/;
const FOR_THE_CAMPAIGN = ["stickered", "complete"];

const hasId = (nodes, id) => nodes.some((node) => fold(node.id) === fold(id));

function pageAndName(id) {
  const [page, , name] = rpartition(id, ".");
  return [page, name.replace(/^@/, "").replaceAll("·", ".").replaceAll("∕", "/").replaceAll("꞉", ":")];
}

/** If its page or card is gone too, one notice stands for all that was in that. */
export function lostWith(book, id, otherwise) {
  const [page] = rpartition(id, "."), [card] = rpartition(id, "/");
  if (page && !hasId(book.pages, page)) return gone("page", page);
  return card && !hasId(book.board?.cards ?? [], card) ? gone("card", card) : otherwise;
}

/** `values` are by id, with any page or card under today's name. `page` is where play resumes. */
export function* droppedNotices(book, page, values, added) {
  const save = { book, page, values, added, inAGame: !BETWEEN_GAMES.includes(page.id) };
  for (const [id, value] of values) {
    const notice = value !== false && (isHidden(id) ? ofHidden : ofWritten)(save, id, value);
    if (notice) yield lostWith(book, id, notice);
  }
}

function ofWritten({ book, added }, id, value) {
  const heirs = added.filter((each) => !isMade(each) && typeof startingValue(each) === typeof value);
  // The story's copy of what the table keeps never leaves its start.
  if (heirs.some((each) => book.board?.table_keeps.includes(each.id) && startingValue(each) === value)) return null;
  return value || heirs.some(startingValue) ? undeclared(id, value) : null;
}

function ofHidden(save, id, value) {
  const [page, name] = pageAndName(id), ofACard = OF_A_CARD.exec(name);
  if (name.endsWith(" ?")) return null; // A guess, which is asked again.
  if (name.startsWith("fired ")) return ofTrigger(save, name.slice("fired ".length));
  if (ofACard) {
    const [, card, what] = ofACard, matters = save.inAGame || FOR_THE_CAMPAIGN.includes(what);
    return matters && !save.book.board?.cards.some((each) => each.id === card) ? gone("card", card) : null;
  }
  if (!save.inAGame || (value !== true && !hasChanged(save, id, value))) return null;
  const spaces = (OF_SPACES.exec(name)?.slice(1) ?? []).filter(Boolean).map((space) => `${page}.${space}`);
  const missing = spaces.find((space) => !hasId(save.page.map?.spaces ?? [], space));
  if (missing) return gone("space", missing);
  if (/^(border|task) /.test(name)) return `The book no longer changes the \`${name}\`, which was ${shown(value)} in this save.`;
  if (name.startsWith("in encounter")) return `The encounter has been rewritten, so it goes on without its own triggers. ${ANY_RENAME}`;
  return HIDDEN_CHANGE;
}

function ofTrigger({ added, inAGame }, name) {
  const heirs = added.filter((each) => pageAndName(each.id)[1].startsWith("fired "));
  if (!heirs.some((each) => inAGame || each.lasts === "campaign")) return null;
  return `The book no longer has the trigger \`${name}\`, which had fired. If it was reworded, it can fire again. ${ANY_RENAME}`;
}

/** For the state of a border, a token or a task, which lasts a visit. Renaming keeps them in order. */
function hasChanged({ page: open, values, added }, id, value) {
  const [page, name] = pageAndName(id);
  if (fold(page) !== fold(open.id)) return false;
  const family = `${fold(`${page}.${partition(name, " ")[0]}`)} `;
  const isAlike = (other) => fold(other).startsWith(family) && !other.endsWith(" ?");
  const siblings = [...values.keys()].filter(isAlike), starts = added.filter((each) => isAlike(each.id)).map(startingValue);
  if (starts.length === siblings.length && siblings.includes(id)) return starts[siblings.indexOf(id)] !== value;
  const border = open.map?.borders.find(({ one, other }) => fold(name) === fold(`border ${bare(one)} ${bare(other)}`));
  return border ? border.kind !== value : starts.some((start) => start !== value);
}
