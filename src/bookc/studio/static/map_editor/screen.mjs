// The Maps screen: the toolbar, the canvas and the panel for one page's map.

import { button, h, refill } from "../../page/dom.mjs";
import { pageTitle } from "../../page/names.mjs";
import { asked, keepingFocus, show } from "../screens.mjs";
import { request, studio } from "../server.mjs";
import { drawLines } from "../source.mjs";
import { dismiss } from "../toast.mjs";
import { withCode } from "../words.mjs";
import { borderSample, borderWords, Canvas } from "./canvas.mjs";
import { Draft } from "./draft.mjs";
import { messages, spaceForm, spaceList } from "./panel.mjs";
import { choosePicture } from "./pictures.mjs";
import { Tools, trying } from "./tools.mjs";

const TOOLS = {
  select: ["Select", "v", "Click a space to name it. Drag a corner to reshape it, or a small dot to add a corner. Delete removes what you point at."],
  draw: ["Draw", "d", "Click each corner, and the first again to finish; or drag a rectangle. Draw over a neighbour, and the new space is trimmed to fit."],
  split: ["Split", "s", "Drag a line right across a space, or click its two ends."],
  border: ["Borders", "b", "Click an edge between two spaces."],
};
const ZOOMS = [1, 1.5, 2.25, 3.5];

const holder = document.getElementById("maps"), canvas = new Canvas();
const bar = h("div.edit-bar.row", { role: "toolbar", "aria-label": "The map" }), notice = h("div.edit-notice", { role: "alert" }), hint = h("div.edit-hint.row");
const list = h("section.edit-list"), form = h("section.edit-form", { "aria-label": "The selected space" }), checks = h("section.edit-checks", { role: "status" });
const standing = h("span.grow.faint.edit-saved", { role: "status" });
const body = h("div.edit-body", h("div.edit-sheet", hint, canvas.frame), h("aside", h("div.edit-fields", list, form), checks));
refill(holder, bar, notice, body);

/** By page, so that each keeps its history. */
const opened = new Map();
let pages = [], tools = null, followed = null, formFor = null;

export async function drawMaps() {
  const { state } = studio, stamp = `${state.latest} ${state.trouble} ${asked("page")}`;
  if (stamp === followed) return;
  followed = stamp;
  pages = await request("map/pages").catch(() => pages);
  if (stamp !== followed) return;
  const find = (id) => pages.find((page) => page.id === id), playing = find(state.scene?.page);
  const id = asked("page") ?? tools?.draft.page ?? (playing?.has_map ? playing : pages.find((page) => page.has_map) ?? pages[0])?.id;
  if (id === undefined) return (body.hidden = true), refill(notice, h("p.aside", "Maps go on the pages of a Comanauts or an Aftermath book, and this book has no such page."));
  const isNew = !opened.has(id);
  if (isNew) opened.set(id, new Tools(new Draft(id, draw), draw, nameTheSpace));
  const own = (tools = opened.get(id));
  await own.draft.refresh();
  if (isNew && own.draft.drawing?.spaces.length === 0) own.choose("draw");
}

function nameTheSpace() {
  formFor = null;
  draw();
  if (!tools.pending.length) form.querySelector("input")?.focus();
}

function draw(only) {
  const { draft } = tools;
  body.hidden = !draft.drawing;
  if (only === "canvas") return canvas.draw(tools);
  keepingFocus(holder, () => {
    if (!only) refill(bar, toolbar(draft)), refill(notice, noticeOf(draft));
    if (!draft.drawing) return;
    refill(checks, messages(tools));
    checks.ariaBusy = Boolean(draft.verdict?.stale);
    if (only) return;
    refill(hint, hintOf(draft));
    refill(list, spaceList(tools));
    // A field that is being typed in is left alone.
    const isTyping = formFor === tools.selected && document.activeElement.matches(".edit-form input");
    if (!isTyping) refill(form, spaceForm(tools));
    formFor = tools.selected;
  }, canvas.surface);
  if (draft.drawing) canvas.draw(tools);
}

function control(words, onclick, { key, classes = "", ...attributes } = {}) {
  return button(`.button${classes}`, words, onclick, { "data-focus": words, "data-key": key, title: key && `Key: ${key.split(" ")[0]}`, ...attributes });
}

function toolbar(draft) {
  const option = ({ id, title, has_map }) => h("option", { value: id, selected: id === draft.page }, pageTitle(id, title), !has_map && id !== draft.page && " (no map)");
  const picker = h("select.field", { "aria-label": "Page", "data-focus": "page", onchange: ({ target }) => show("maps", { page: target.value }) }, pages.map(option));
  if (!draft.drawing) return picker;
  const tool = ([name, [words, key]]) => control(words, () => (tools.choose(name), canvas.surface.focus({ preventScroll: true })), { key, "aria-pressed": String(tools.tool === name) });
  const zoom = (words, step, key, label) => {
    const next = ZOOMS[ZOOMS.indexOf(canvas.zoom) + step];
    return control(words, () => ((canvas.zoom = next), draw()), { key, disabled: !next, "aria-label": label });
  };
  return [
    picker,
    control("Picture…", () => trying(() => choosePicture(draft))),
    h("span.edit-group", Object.entries(TOOLS).map(tool)),
    h("span.edit-group", control("Undo", undo, { key: "u", disabled: !draft.past.length }), control("Redo", redo, { key: "r", disabled: !draft.future.length })),
    h("span.edit-group", zoom("−", -1, "-", "Zoom out"), zoom("+", 1, "+ =", "Zoom in")),
    refill(standing, draft.isChanged ? "Not saved yet" : draft.saved.lines.length > 0 && `Saved in ${draft.saved.file}`),
    draft.saved.can_undo && !draft.isChanged && control("Take back the save", () => trying(() => draft.undoSave())),
    control("Save", save, { classes: ".primary", disabled: !canSave(draft) }),
  ];
}

function hintOf(draft) {
  const kind = (name) => button(".button", [borderSample(name), borderWords(name)], () => ((tools.borderKind = name), draw()), { "aria-pressed": String(tools.borderKind === name), "data-focus": `kind ${name}` });
  if (tools.tool === "border") return [[...draft.saved.borders, ...draft.saved.own_borders].map(kind), h("p.faint", TOOLS.border[2])];
  if (tools.tool === "draw" && tools.pending.length > 2) return [h("p.faint", "Click the first corner to finish. Backspace takes a corner back."), control("Finish", () => tools.finish(), { key: "f" })];
  return h("p.faint", TOOLS[tools.tool][2]);
}

function noticeOf(draft) {
  const { trouble, conflict } = draft;
  if (trouble) return h("p.aside.bad", "This map can't be opened from its file. ", withCode(trouble), ". Mend that in your text editor.", draft.isChanged && " Your drawing is kept meanwhile.");
  return conflict && h(
    "div.aside.warn",
    h("p", h("b", `This map has been changed in ${conflict.file} since you began drawing. `), "Nothing has been overwritten, and your drawing is still here."),
    h("details", h("summary", "The file's map"), drawLines(conflict, () => ({}))),
    h("div.row", control("Open the file's map", () => draft.takeTheFiles()), control("Replace it with my drawing", () => trying(() => draft.keepTheDrawing())), h("span.faint", "Either can be undone.")),
  );
}

const canSave = (draft) => draft.isChanged && draft.drawing.spaces.length > 0 && !draft.conflict && !draft.trouble;
const undo = () => (tools.choose(tools.tool), tools.draft.undo());
const redo = () => (tools.choose(tools.tool), tools.draft.redo());

function save() {
  const { draft } = tools;
  if (canSave(draft)) trying(() => draft.save().then(() => dismiss()));
}

addEventListener("keydown", (event) => {
  if (holder.hidden || !tools?.draft.drawing || document.querySelector("dialog[open]")) return;
  const { target } = event, key = event.key.toLowerCase(), isInAField = target.matches?.("input");
  const chords = { s: save, z: !isInAField && (event.shiftKey ? redo : undo), y: !isInAField && redo };
  const plain = isInAField ? { enter: () => canvas.surface.focus() } : { escape: () => tools.cancel(), m: () => canvas.surface.focus() };
  const action = (event.ctrlKey || event.metaKey ? chords : plain)[key];
  if (!action || (target.matches?.("select") && key === "m")) return;
  if (key !== "escape") event.preventDefault();
  action();
}, { capture: true });
