// The dialog that starts a game, from any page and with any values.

import { button, h, openDialog, refill } from "../page/dom.mjs";
import { bare, capitalized } from "../page/names.mjs";
import { show } from "./screens.mjs";
import { request, studio } from "./server.mjs";
import { isDealt } from "./values.mjs";
import { counted, titleOfPage, withCode } from "./words.mjs";

const MOST_LISTED = 100;

/** It opens as the last game did, but for `preset`, which may give a `start` (a page or an entry) and `values`. */
export function openStart(preset = {}) {
  const { book, state } = studio, last = state.tour ? { values: {} } : state.scene.opening;
  const start = preset.start ?? last.start ?? "", isBoard = book.rules !== "story";
  const startPage = book.pageById.get(start) ?? book.pages.find(({ entries }) => entries.some(({ id }) => id === start));
  const chosen = new Map(), values = valuesEditor(chosen);
  values.take(preset.values ?? last.values, !preset.values);

  const page = select([["", "The book's own start"], ...book.pages.map(({ id }) => [id, `${titleOfPage(id)} (${id})`])], startPage?.id ?? "");
  const entry = select([]), error = h("p.aside.bad", { role: "alert", hidden: true });
  const players = select([["", "Ask me"], ...book.players.map((count) => [count, counted(count, "player")])], last.players ?? "");
  const mode = select([["", "The full rules"], ["narrator", "The narrator: I say what happens"]], last.narrator && !preset.start ? "narrator" : "");
  const seed = h("input.field", { type: "number", min: 0, max: 2 ** 32 - 1, placeholder: "New dice" });
  const sameDice = last.seed !== undefined && button(".link", `Same dice as now (${last.seed})`, () => (seed.value = last.seed));
  const notNarrated = h("fieldset", h("div.fields", field("Start at", page), field("Entry", entry), isBoard && field("Players", players)), values.element);

  const listEntries = (wanted) => {
    const ids = book.pageById.get(page.value)?.entries.map(({ id }) => id) ?? [];
    refill(entry, ids.map((id) => h("option", { value: id }, bare(id))));
    entry.value = ids.find((id) => id === wanted) ?? ids.find((id) => bare(id) === "start") ?? ids[0] ?? "";
    entry.disabled = !ids.length;
  };
  const showMode = () => (notNarrated.hidden = notNarrated.disabled = mode.value === "narrator");
  page.addEventListener("change", () => listEntries());
  mode.addEventListener("change", showMode);
  listEntries(start);
  showMode();

  const onsubmit = async (event) => {
    event.preventDefault();
    const number = ({ value }) => (value === "" ? null : Number(value));
    const how = mode.value ? { narrator: true } : { start: entry.value || page.value || null, players: number(players), values: Object.fromEntries(chosen) };
    try {
      await request("start", { seed: number(seed), ...how });
      dialog.close();
      show("play");
    } catch ({ message }) {
      refill(error, withCode(capitalized(message)), ".").hidden = false;
    }
  };
  const submit = h("button.button.primary", "Start");
  const dialog = openDialog(
    "New game",
    h(
      "form.start",
      { onsubmit },
      h("div.fields", isBoard && field("Play by", mode), h("div", field("Seed", seed), h("small", sameDice))),
      notNarrated,
      h("footer", error, h("p.faint", "Only a play from the book's own start, with no values chosen, can be kept as a walkthrough."), submit),
    ),
  );
  submit.focus();
}

function field(name, control) {
  return h("label.stacked", h("span.label", name), control);
}

function select(options, value) {
  const element = h("select.field", options.map(([each, words]) => h("option", { value: String(each) }, words)));
  element.value = String(value ?? "");
  return element;
}

/** Fills `chosen` with the values that the writer sets. */
function valuesEditor(chosen) {
  const { variables, variableById } = studio.book, list = h("div.chosen");
  const filter = h("input.field.grow", { type: "search", placeholder: "Find a variable", "aria-label": "Find a variable", oninput: () => draw() });
  const count = h("span.label"), recount = () => (count.textContent = chosen.size ? `Values: ${chosen.size} chosen` : "Values");
  const draw = () => {
    const wanted = filter.value.toLowerCase(), found = variables.filter(({ id, title }) => `${id} ${title ?? ""}`.toLowerCase().includes(wanted));
    found.sort((one, other) => chosen.has(other.id) - chosen.has(one.id) || isDealt(one) - isDealt(other));
    const more = found.length > MOST_LISTED && h("p.faint", `and ${found.length - MOST_LISTED} more; type to find them`);
    refill(list, found.slice(0, MOST_LISTED).map(drawRow), more, !found.length && h("p.faint", "No variable has that in its name."));
    recount();
  };
  const drawRow = (variable) => {
    const set = (value) => {
      if (value === null) chosen.delete(variable.id);
      else chosen.set(variable.id, value);
      recount();
    };
    return h("label", h("span", h("code", variable.id), " ", h("small.faint", isDealt(variable) ? "card to deal" : variable.kind)), control(variable, chosen.get(variable.id), set));
  };
  // The rules deal cards, and set a game's own values to suit the page, so those are carried over only if they were chosen before.
  const take = (values, wereChosen) => {
    chosen.clear();
    for (const [id, value] of Object.entries(values)) {
      const variable = variableById.get(id);
      if (variable && (wereChosen || (value !== variable.starts && !variable.of_the_rules && !isDealt(variable)))) chosen.set(id, value);
    }
    draw();
  };
  const element = variables.length > 0 && h(
    "section",
    h("div.row.spread", count, h("span.row", button(".link", "As they are now", () => take(studio.state.scene.values)), button(".link", "Clear", () => take({})))),
    h("div.row", filter),
    list,
  );
  return { element, take };
}

function control({ kind, low, high, starts, values, of_the_rules: ofTheRules }, value, set) {
  if (kind === "flag" || kind === "item") {
    return h("input", { type: "checkbox", checked: value === true, onchange: ({ target }) => set(target.checked || null) });
  }
  if (kind === "counter") {
    const oninput = ({ target }) => set(target.value === "" ? null : Number(target.value));
    return h("input.field", { type: "number", min: low, max: high, value, placeholder: ofTheRules ? "As dealt" : starts, title: `${low} to ${high}`, oninput });
  }
  const others = values.filter((each) => (ofTheRules ? !each.startsWith("@") : each !== starts));
  const element = select([["", ofTheRules ? "As dealt" : starts], ...others.map((each) => [each, each])], others.includes(value) ? value : "");
  element.addEventListener("change", () => set(element.value || null));
  return element;
}
