// Labels that show values. runtime/messages/labels.py says how, and why.

import { fold } from "./text.mjs";

/** `values` is a Map, by id. */
export function valueText(book, id, values) {
  const variable = book.variableById.get(id);
  if (variable.op === "item") return variable.title;
  return valueTitle(variable, values.get(id)) || (values.get(id) === "@none" ? "none" : String(values.get(id)));
}

/** Empty unless it is a titled value of a state. */
export function valueTitle(variable, value) {
  return variable.value_titles?.[variable.values.indexOf(value)] ?? "";
}

/** Empty if the node has no `parts`, so `filled(...) || label` is the label as players read it. */
export function filled({ parts = [] }, book, values) {
  return parts.map((part) => (typeof part === "string" ? part : valueText(book, part.variable, values))).join("");
}

/** The answers that players see. One with values is numbered if it would read like another, shown or written. */
export function distinct(written, shown) {
  const taken = new Set(written.map(fold));
  return shown.map((text, index) => {
    if (!text) return written[index];
    if (fold(text) === fold(written[index])) return text;
    let answer = text;
    for (let number = 2; taken.has(fold(answer)); number++) answer = `${text} (${number})`;
    taken.add(fold(answer));
    return answer;
  });
}

/** The spelling that corresponds to the answer's place `among` the others, or else the answer as it is. */
export function respelt(answer, among, spellings) {
  if (typeof answer !== "string") return answer;
  return spellings.find((other, index) => other !== among[index] && fold(among[index]) === fold(answer)) ?? answer;
}
