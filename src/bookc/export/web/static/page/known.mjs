// What players may know of the story's variables.

import { isMade, isOpen } from "../player/book.mjs";
import { valueTitle } from "../player/labels.mjs";
import { capitalized, spoken, titleOf } from "./names.mjs";

const before = (id, separator) => id.slice(0, Math.max(0, id.lastIndexOf(separator)));

/** Another page's or comazone's own variables would give its story away. `table` is null for a story book. */
function inView(game, table, id) {
  const owner = table?.card(before(id, "/"));
  if (["comazone", "mission"].includes(owner?.kind) && !table.cardsInForce.includes(owner)) return false;
  if (id === table?.narration.builtins.players && game.question?.kind === "setup") return false;
  return ["", game.page].includes(before(id, ".")) && isOpen(game.book, id);
}

/** A story tells of its items. At a table an item has an effect of its own, and it is counters that can't be seen. */
export function isTold(game, table, { variable }) {
  const { op } = game.book.variableById.get(variable);
  return table ? op === "counter" && inView(game, table, variable) : op === "item";
}

export function known(game, table) {
  const values = game.values, here = game.book.variables.filter(({ id }) => inView(game, table, id));
  const held = (op) => here.filter((variable) => variable.op === op && values.get(variable.id));
  const shown = (variable, value) => (variable.op === "counter" ? String(value) : (isMade(variable) && table.card(value)?.title) || valueTitle(variable, value) || spoken(value));
  return {
    items: held("item"),
    flags: held("flag").map(titleOf),
    measures: here
      .filter(({ op }) => op === "counter" || op === "state")
      .map((variable) => ({ id: variable.id, name: capitalized(titleOf(variable)), value: shown(variable, values.get(variable.id)) })),
  };
}
