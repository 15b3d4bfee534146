// Small pieces of wording.

import { h } from "../page/dom.mjs";
import { capitalized, pageTitle, spaceTitle, spoken } from "../page/names.mjs";
import { studio } from "./server.mjs";

export function counted(number, noun, plural = `${noun}s`) {
  return `${number} ${number === 1 ? noun : plural}`;
}

/** A message of the compiler's, with its `quoted` names set as code. */
export function withCode(message) {
  return message.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? h("code", piece) : piece));
}

export function titleOfPage(id) {
  return pageTitle(id, studio.book.pageById.get(id)?.title);
}

export function titleOfSpace(id) {
  return spaceTitle(studio.book.pageById.get(id.slice(0, id.lastIndexOf(".")))?.map, id);
}

export function titleOfCard(id) {
  return studio.book.cardById.get(id)?.title ?? studio.book.variableById.get(id)?.title ?? capitalized(spoken(id));
}

/** For a figure on the map. */
export function initial(name) {
  return [...name.replace(/^(the|an?) (?=\S)/i, "")][0]?.toUpperCase() ?? "?";
}
