// Finds what a save's names are called today, by the book's `renamed` lines. runtime/model/renames.py says how, and why.

import { isHidden, isMade } from "./book.mjs";
import { bare, byFold, fold, partition, rpartition } from "./text.mjs";

const TOKEN = /"(?:\\.|[^"\\])*"|[^ -/:-@[-^`{-~·∕꞉]+|./gsu;
const SHOWN = /(\{ ?)(?:([^ {}.]+)(\.))?([^ {}.]+)( ?\})/u;

/** A label is one token, but for the names that it shows. */
const tokens = (text) => (fold(text).match(TOKEN) ?? []).flatMap((token) => token.split(SHOWN)).filter(Boolean);
const spoken = (id) => bare(id).replace(/^@/, "").replaceAll("_", " ");
const keyOf = (kind, id, state = "") => JSON.stringify([kind, state, fold(id)]);

/** Each method gives back what it was given if it finds nothing better. `saved` are the save's variables. */
export class Renames {
  #ids; #variables; #builtins = new Map(); #substitutions = new Map();

  constructor(book, saved) {
    const renames = book.renames ?? [];
    this.book = book;
    this.#ids = new Map(renames.map((each) => [keyOf(each.kind, each.old, each.state), each.new]));
    this.#variables = byFold(book.variableById.keys());
    // A game's own variable has an `@` only while the writer is using its name.
    for (const { id } of book.variables.filter((each) => isMade(each) && !each.id.includes(" "))) {
      const name = id.replace(/^@/, "");
      this.#builtins.set(saved.includes(`@${name}`) ? `@${name}` : name, id);
    }
    for (const each of renames) {
      const page = each.kind === "entry" ? "" : fold(rpartition(each.state || each.old, ".")[0]);
      for (const spell of [bare, spoken]) {
        const before = tokens(spell(each.old)), found = { before, after: tokens(spell(each.new)), kind: each.kind, page };
        if (before.length) this.#substitutions.set(before[0], [...(this.#substitutions.get(before[0]) ?? []), found]);
      }
    }
  }

  page(id) {
    return this.#ids.get(keyOf("page", id)) ?? id;
  }

  card(id) {
    return this.#ids.get(keyOf("card", id)) ?? id;
  }

  entry(id) {
    return this.#owned("entry", id);
  }

  #owned(kind, id) {
    const today = id.replace(/^[^.]*(?=\.)/, (page) => this.page(page)).replace(/^[^/]*(?=\/)/, (card) => this.card(card));
    return this.#ids.get(keyOf(kind, today)) ?? today;
  }

  variableId(id) {
    return this.card(this.#owned("variable", id));
  }

  /** Undefined if the book has none. */
  variable(id) {
    const variables = this.book.variableById;
    if (this.#builtins.has(id)) return variables.get(this.#builtins.get(id));
    if (isHidden(id)) {
      const [page, dot, name] = rpartition(id, ".");
      return variables.get(this.#match(this.page(page) + dot, name, this.#variables, this.page(page)));
    }
    const found = variables.get(this.#variables.get(fold(this.variableId(id))));
    return found && !isMade(found) ? found : undefined;
  }

  /** The compiler's states hold the ids of entries, pages and cards, or a guess at a writer's state. */
  value(variable, value) {
    if (variable.op !== "state" || typeof value !== "string") return value;
    const known = byFold(variable.values), meant = [value, this.#ids.get(keyOf("value", value, variable.id)) ?? value];
    if (variable.lasts === "guess") meant.push(this.#match("", value, known, rpartition(variable.id, ".")[0]) ?? value);
    else if (isMade(variable)) meant.push(this.entry(value), this.page(value), this.card(value));
    return meant.map((each) => known.get(fold(each))).find((each) => each !== undefined) ?? value;
  }

  /** For a key that begins with the entry, page or card that it is in. `known` are today's, by folded form. */
  key(key, known) {
    const [owner, slash, rest] = partition(key, "/"), page = this.page(partition(owner, ".")[0]);
    const owners = [owner, this.entry(owner), this.page(owner), this.card(owner)];
    return owners.map((each) => this.#match(each + slash, rest, known, page, true)).find(Boolean) ?? key;
  }

  /** For a label or a query, as it was written on a page. */
  text(text, known, page) {
    return this.#match("", text, byFold(known), page) || text;
  }

  mentionedIn(text) {
    return tokens(text.replaceAll('"', " ")).some((token) => this.#substitutions.has(token));
  }

  /** Rather than guess between two matches, finds none. */
  #match(prefix, text, known, page, entries = false) {
    if (known.has(fold(prefix + text))) return known.get(fold(prefix + text));
    const start = fold(prefix), old = tokens(text), pages = ["", fold(page)];
    if (!old.some((token) => this.#substitutions.has(token))) return undefined;
    const isUsable = (each) => pages.includes(each.page) && (entries || each.kind !== "entry");
    const usable = (token) => (this.#substitutions.get(token) ?? []).filter(isUsable);
    const found = [...known].filter(([folded]) => folded.startsWith(start) && aligns(old, tokens(folded.slice(start.length)), usable));
    return found.length === 1 ? found[0][1] : undefined;
  }
}

/** Whether some of the substitutions turn one text into the other. */
function aligns(old, today, substitutionsFor) {
  const reached = [new Set([0])], has = (list, at, part) => part.every((token, index) => list[at + index] === token);
  old.forEach((token, index) => {
    for (const place of reached[index] ?? []) {
      for (const { before, after } of [{ before: [token], after: [token] }, ...substitutionsFor(token)]) {
        if (has(old, index, before) && has(today, place, after)) (reached[index + before.length] ??= new Set()).add(place + after.length);
      }
    }
  });
  return reached[old.length]?.has(today.length) ?? false;
}
