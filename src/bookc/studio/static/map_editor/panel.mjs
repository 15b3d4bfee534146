// Beside the canvas: the list of spaces, the form for the selected one, and the compiler's messages.

import { button, h } from "../../page/dom.mjs";
import { capitalized } from "../../page/names.mjs";
import { counted, withCode } from "../words.mjs";
import { borderWords } from "./canvas.mjs";
import { borderOf, freeName, removeSpace, setBorder, spaceOf, titleOf } from "./edits.mjs";
import { neighbours } from "./geometry.mjs";

export function spaceList(tools) {
  const { spaces } = tools.draft.drawing;
  const item = (space) => {
    const attributes = { "aria-pressed": String(space.letter === tools.selected), "data-focus": `space ${space.letter}`, dir: "auto" };
    return button(".button", titleOf(space) || "?", () => tools.select(space.letter), attributes);
  };
  return [h("h3.label", "Spaces"), spaces.length ? h("div.row", spaces.map(item)) : h("p.faint", "None yet.")];
}

const asName = (text) => text.normalize("NFC").replace(/['’]/g, "").replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_");

function nameFor(drawing, space) {
  const stem = asName(space.title.toLowerCase().replace(/^\s*(the|an?)\s+(?=\S)/, "")).replace(/^_+|_+$/g, "");
  return freeName(drawing, /^\d*$/.test(stem) ? `space_${stem || space.letter.toLowerCase()}` : stem, space);
}

function dropDown(focus, choices, chosen, onChoice) {
  const options = choices.map(([value, words]) => h("option", { value, selected: value === chosen }, words));
  return h("select.field", { "data-focus": focus, onchange: ({ target }) => onChoice(target.value) }, options);
}

export function spaceForm(tools) {
  const { draft, space } = tools;
  if (!space) return null;
  const { letter } = space, { markers, terrains } = draft.saved;
  const edit = (alter, group) => draft.change((drawing) => alter(spaceOf(drawing, letter), drawing), group && `${group} ${letter}`);
  const text = (key, alter) => h("input.field", { value: space[key], "data-focus": key, dir: "auto", autocomplete: "off", maxlength: 200, oninput: ({ target }) => edit((own, drawing) => alter(own, target.value, drawing), key) });
  const name = text("name", (own, value) => (own.name = asName(value.trim())));
  name.addEventListener("change", () => (name.value = spaceOf(draft.drawing, letter)?.name ?? ""));
  const title = text("title", (own, value, drawing) => {
    // Triggers may use a name that has been saved, so only a new space's follows its title.
    const follows = own.name === nameFor(drawing, own) && (!spaceOf(draft.saved.drawing, letter) || own.name.startsWith("space_"));
    own.title = value.trim();
    if (follows) name.value = own.name = nameFor(drawing, own);
  });
  title.placeholder = titleOf({ name: space.name });
  const marker = (word) => {
    const toggle = () => edit((own) => (own.markers = own.markers.includes(word) ? own.markers.filter((each) => each !== word) : [...own.markers, word]));
    return button(".button", word, toggle, { "aria-pressed": String(space.markers.includes(word)), "data-focus": `marker ${word}` });
  };
  const kinds = [...new Set(["", ...terrains, space.terrain])].map((kind) => [kind, kind || "plain"]);
  return [
    space.outline.length === 0 && h("p.aside.warn", "This space has no shape. Choose Draw, and outline it."),
    h("label.stacked", h("span.label", "Title, for players"), title),
    h("label.stacked", h("span.label", "Name, for triggers"), name),
    h("div.stacked", { role: "group", "aria-label": "Markers" }, h("span.label", "Markers"), h("div.row", [...new Set([...markers, ...space.markers])].map(marker))),
    terrains.length > 0 && h("label.stacked", h("span.label", "Terrain"), dropDown("terrain", kinds, space.terrain, (kind) => edit((own) => (own.terrain = kind)))),
    borderFields(draft, letter),
    button(".button.remove", "Delete this space", () => draft.change((drawing) => removeSpace(drawing, letter)), { "data-focus": "delete" }),
  ];
}

function borderFields(draft, letter) {
  const { drawing, saved } = draft, pairs = [...neighbours(drawing.spaces), ...drawing.borders, ...drawing.touch.filter(({ kind }) => kind === "yes")];
  const others = new Set(pairs.flatMap(({ one, other }) => (one === letter ? [other] : other === letter ? [one] : [])));
  const field = (to) => {
    const { one = letter, other = to, kind = "open", one_way = false } = borderOf(drawing, letter, to) ?? {}, title = titleOf(spaceOf(drawing, to));
    const set = (...border) => draft.change((each) => setBorder(each, ...border));
    const kinds = [...new Set([...saved.borders, ...saved.own_borders, kind])].map((each) => [each, borderWords(each)]);
    const kindField = dropDown(`border ${to}`, kinds, kind, (chosen) => set(one, other, chosen, one_way));
    const ways = [["both", "both ways"], ["out", "out only"], ["in", "in only"]], way = !one_way ? "both" : one === letter ? "out" : "in";
    const wayField = dropDown(`way ${to}`, ways, way, (chosen) => set(...(chosen === "in" ? [to, letter] : [letter, to]), kind, chosen !== "both"));
    [kindField.ariaLabel, wayField.ariaLabel] = [`Border with ${title}`, `Ways between here and ${title}`];
    return [h("span", { dir: "auto" }, title), kindField, wayField];
  };
  return h("div.stacked", h("span.label", "Borders"), others.size ? h("div.edit-borders", [...others].map(field)) : h("p.faint", "It touches no other space."));
}

export function messages(tools) {
  const { verdict, drawing, saved, conflict } = tools.draft;
  if (!drawing.spaces.length || conflict) return null;
  if (!verdict) return h("p.faint", "Checking…");
  if (verdict.refusal) return h("p.aside.bad", h("b", "This can't be saved. "), withCode(capitalized(verdict.refusal)), ".");
  const message = ({ severity, message, help, letters, line }) => h(
    `div.aside.${severity === "error" ? "bad" : "warn"}`,
    h("p", withCode(capitalized(message)), ". ", letters.length > 0 && button(".link", "Show", () => tools.select(letters[0]))),
    line && h("small", "In the line ", h("code", line)),
    help && h("small", withCode(help)),
  );
  const renames = Object.entries(verdict.renames).map(([old, name]) => `\`${old}\` to \`${name}\``).join(" and ");
  return [
    verdict.problems.length ? verdict.problems.map(message) : h("p.aside.good", verdict.stale ? "Checking…" : "The quick checks find nothing wrong with this map."),
    verdict.other_lines > 0 && h("p.aside", withCode(`Saving also renames ${renames} in ${counted(verdict.other_lines, "line")} outside the map.`)),
    saved.is_grid && !verdict.is_grid && h("p.aside", "You have changed the layout, so saving writes shapes in place of the grid. What each space can see may change a little."),
  ];
}
