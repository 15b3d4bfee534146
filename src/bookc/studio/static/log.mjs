// What has been read, and what the rules did.

import { button, h, refill } from "../page/dom.mjs";
import { capitalized, pageTitle, spoken } from "../page/names.mjs";
import { drawPicture } from "./cards.mjs";
import { move, studio } from "./server.mjs";
import { paragraphLink, sourceLink } from "./source.mjs";
import { counted, withCode } from "./words.mjs";

const VERDICTS = { win: "You win", loss: "You lose" };
const READ_ALOUD = ["page", "prose", "note", "picture", "end", "stuck"];
const WRITTEN = ["page", "prose", "note", "effect"];
const ROOM_ABOVE = 12, LAST_MARGIN = 24;

/** The drawn steps by their JSON, so that a move adds to the log and no picture is fetched twice. */
let drawn = new Map(), last = { good: null, texts: new Set() };

// The question, the window and a picture that has just loaded all move things after the log is drawn.
let keepInView = () => {};
const log = document.getElementById("log");
const more = button(".more", "More below ↓", () => log.scrollBy({ top: 0.85 * log.clientHeight, behavior: "smooth" }), { tabindex: -1 });
const showMore = () => (more.hidden = log.scrollHeight - log.scrollTop - log.clientHeight < LAST_MARGIN);
new ResizeObserver(() => (keepInView(), showMore())).observe(log);
log.addEventListener("scroll", showMore);
log.addEventListener("load", () => (keepInView(), showMore()), { capture: true });
for (const gesture of ["wheel", "pointerdown", "keydown"]) log.addEventListener(gesture, () => (keepInView = () => {}), { passive: true });

export function drawLog() {
  const { scene, good, pictures } = studio.state, { steps, left_out: leftOut } = scene.log;
  const isAnEdit = last.good !== null && last.good !== good, before = drawn, added = [];
  const isRewritten = (event) => isAnEdit && WRITTEN.includes(event.type) && !last.texts.has(textOf(event));
  drawn = new Map();
  const elements = steps.map((step, index) => {
    const isResumed = step.number === 0 && index > 0;
    const key = JSON.stringify([index + leftOut, step, step.events.some(({ type }) => type === "picture") && pictures]);
    const element = before.get(key) ?? drawStep(step, isResumed, isRewritten);
    if (!before.has(key)) added.push([step, element]);
    drawn.set(key, element);
    return element;
  });
  const scrolled = log.scrollTop;
  log.classList.toggle("reading", steps.at(-1).events.some(({ type }) => READ_ALOUD.includes(type)));
  refill(log, leftOut > 0 ? h("p.faint", `${counted(leftOut, "earlier move")} not shown.`) : drawCover(steps), elements, h("div.foot", more));
  log.scrollTop = scrolled;

  const rewritten = isAnEdit && added.map(([, element]) => element.querySelector(".rewritten")).findLast(Boolean);
  if (rewritten) reveal(rewritten, log.clientHeight / 4);
  else if (scene.number !== last.number && (!isAnEdit || steps.length !== last.steps)) reveal(firstUnread(added) ?? elements.at(-1), ROOM_ABOVE);
  showMore();
  if (!isAnEdit && added.length < 3) announce(added.flatMap(([step]) => step.events));
  last = { good, number: scene.number, steps: steps.length, texts: new Set(steps.flatMap(({ events }) => events.map(textOf))) };
}

/** A board game's setup comes before there is anything to read. */
function drawCover(steps) {
  const hint = "Set the game up, and then write: each time you save a file, play goes on in the new version.";
  return !steps[0].events.length && h("header.cover", h("p.label", studio.book.rules), h("h2", { dir: "auto" }, studio.state.title), !studio.state.tour && h("p.faint", hint));
}

const textOf = (event) => JSON.stringify(event.runs ?? event.text ?? event.title);

/** Of many new steps, as after a reload, the last that has something to read. */
function firstUnread(added) {
  const [, element] = added.findLast(([step]) => step.events.some(({ type }) => READ_ALOUD.includes(type))) ?? [];
  return added.length > 2 ? added.at(-1)[1] : element;
}

/** As far down as can be, with the element's top still in view. */
function reveal(element, room) {
  const scroll = () => element.isConnected && (log.scrollTop = element.offsetTop - room);
  scroll();
  keepInView = scroll;
}

function announce(events) {
  const words = events.map((event) => event.text ?? event.title ?? event.message).filter(Boolean);
  document.getElementById("announcer").textContent = [...words, studio.state.scene.question?.prompt ?? ""].join(" ");
}

function drawStep({ number, said, events }, isResumed, isRewritten) {
  const back = number > 0 && button(".link.back", "back to here", () => move("rewind", { kept: number }), { title: "Take back this answer and all since" });
  return h(
    number === null ? "article.step.earlier" : "article.step",
    isResumed && h("p.divider", "Resumed after an edit"),
    said !== null && h("p.said", h("span", { dir: "auto" }, said), back),
    events.map((event) => {
      const element = drawEvent(event);
      if (number !== null && isRewritten(event)) element.classList.add("rewritten");
      return element;
    }),
  );
}

function drawEvent(event) {
  switch (event.type) {
    case "page": return h("h2.page-title", { dir: "auto" }, pageTitle(event.page, event.title));
    case "entry": return h("p.entry", sourceLink(event.at, event.entry));
    case "prose": return h("div.paragraph", h("p.prose", { dir: "auto" }, event.runs.map(drawRun)), paragraphLink(event));
    case "note": return h("p.aside", { dir: "auto" }, event.text);
    case "effect": return h("p.effect", event.text);
    case "played": return h("p.played", { "data-what": event.what, "data-seat": event.seat }, event.text);
    case "picture": return drawPicture(event);
    case "cue": return h("p.change", "Cue: ", h("code", event.name));
    case "changed": return h("p.change", changeOf(event));
    case "rolled": return h("p.effect", `Rolled ${event.faces.join(" + ")}${event.faces.length > 1 ? ` = ${event.total}` : ""}.`);
    case "stuck": return h("p.aside.bad.stuck", "Play can't go on: ", withCode(event.message), ". ", event.at && sourceLink(event.at));
    case "end": {
      const verdict = VERDICTS[event.result] ?? (event.goes_on ? null : "The end"), title = event.title ?? (verdict ? null : "The game is over");
      return h("div.ending", { "data-result": event.result }, verdict && h("p.label", verdict), title && h("h2", { dir: "auto" }, title));
    }
    default: return h("p.played", event.text ?? "");
  }
}

function drawRun({ text, emphasis, strong }) {
  const leaning = emphasis ? h("em", text) : text;
  return strong ? h("strong", leaning) : leaning;
}

function changeOf({ variable, value }) {
  const { kind, title } = studio.book.variableById.get(variable) ?? {};
  if (kind === "item") return `${value ? "Gained" : "Lost"}: ${title || capitalized(spoken(variable))}`;
  return [h("code", variable), typeof value === "boolean" ? ` is ${value ? "set" : "cleared"}` : ` is now ${value}`];
}
