// The story's variables as they stand.

import { h, refill } from "../page/dom.mjs";
import { studio } from "./server.mjs";

const MOST_SHOWN = 300;

let earlier = null;
const opened = new Set(["now"]);

/** An ordinary card: choosing it deals a copy, and the sheets show who has it. */
export function isDealt({ kind, of_the_table: ofTheTable }) {
  return kind === "item" && ofTheTable;
}

export function drawValues(holder) {
  const { values, page, table } = studio.state.scene;
  const known = studio.book.variables.filter((variable) => Object.hasOwn(values, variable.id) && !isDealt(variable));
  const matters = ({ id, starts }) => values[id] !== starts || id.startsWith(`${page}.`);
  const isStorys = studio.book.rules === "story", isMeasure = ({ id, kind }) => ["counter", "state"].includes(kind) && !/[./]/.test(id);
  // The sheets show what the rules keep, and a narrator isn't told what the table keeps.
  const open = known.filter((variable) => !variable.secret && !(table ? variable.of_the_rules : variable.of_the_table));
  const now = open.filter((variable) => matters(variable) || (isStorys && isMeasure(variable))), shown = new Set(now);
  const group = (name, heading, variables, ifNone) => (variables.length > 0 || ifNone) && h(
    "details",
    { open: opened.has(name), ontoggle: ({ target }) => (target.open ? opened.add(name) : opened.delete(name)) },
    h("summary.label", { "data-focus": `values ${name}` }, heading),
    variables.length ? h("dl.values", variables.slice(0, MOST_SHOWN).map((variable) => drawValue(variable, values[variable.id]))) : h("p.faint", ifNone),
    variables.length > MOST_SHOWN && h("p.faint", `and ${variables.length - MOST_SHOWN} more`),
  );
  const rest = open.filter((variable) => !shown.has(variable));
  refill(
    holder,
    group("now", "The story's values", now, known.length ? "None has changed yet." : "This book has no variables."),
    group("rest", `${rest.length} still as they started`, rest),
    group("secrets", "Secrets", known.filter(({ secret }) => secret)),
  );
  earlier = values;
}

function drawValue({ id, kind, high }, value) {
  const words = kind === "flag" ? (value ? "set" : "clear") : kind === "item" ? (value ? "held" : "not held") : String(value);
  const changed = earlier && earlier[id] !== value ? ".changed" : "";
  return h(`div${changed}`, h("dt", h("code", id)), h(value === false ? "dd.faint" : "dd", words, kind === "counter" && h("span.faint", ` / ${high}`)));
}
