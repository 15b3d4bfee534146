// Draws what has been read.

import { withCardLinks } from "./cards.mjs";
import { headingOf, wordsOf } from "./choices.mjs";
import { h } from "./dom.mjs";
import { capitalized, pageTitle, titleOf } from "./names.mjs";

const MOST_IN_VIEW = 30;
const VERDICTS = { win: "You win", loss: "You lose" };

const drawn = new WeakMap();

/** The first turn to show: the one that opened this page, so that turning a page clears the view. */
export function firstInView(turns) {
  const opening = turns.findLastIndex(({ events }) => events.some(({ type }) => type === "page"));
  return Math.max(0, opening, turns.length - MOST_IN_VIEW);
}

export function drawTurn(turn, play) {
  if (!drawn.has(turn)) drawn.set(turn, h("article.turn", { tabindex: -1 }, echo(turn), turn.events.map((event) => drawEvent(event, play))));
  return drawn.get(turn);
}

function echo({ question, answer }) {
  if (!question) return null;
  const { kind } = question, asked = ["test", "roll", "riddle", "table", "draw"].includes(kind) ? headingOf(question) : "";
  const said = kind === "riddle" ? `“${answer}”` : answer === null ? "" : wordsOf(question, answer);
  return h("p.echo", [asked, said].filter(Boolean).join(" — "));
}

function drawEvent(event, play) {
  switch (event.type) {
    case "page": return h("h2.page-title", pageTitle(event.page, event.title));
    case "prose": return h("p.prose", { dir: "auto" }, event.runs.map(drawRun));
    case "note": return h("p.aside.note", { dir: "auto" }, event.text);
    case "effect": return h("p.aside.effect", withCardLinks(event.text, play));
    case "picture": return h("img", { src: play.pictures.get(event.path), alt: event.description });
    case "changed": return h("p.aside.change", changeOf(play.game.book.variableById.get(event.variable), event.value));
    case "rolled":
      return h("p.dice", h("span.unseen", "Rolled "), event.faces.map((face) => [h("span.die", String(face)), " "]), event.faces.length > 1 && `= ${event.total}`);
    case "end": {
      const verdict = VERDICTS[event.result] ?? (event.goes_on ? "" : "The end");
      return h("div.ending", { "data-result": event.result }, verdict && h("p.verdict", verdict), (event.title || !verdict) && h("h2", event.title ?? "The game is over"));
    }
    case "stuck": return h("p.aside.bad", `Play can't go on: ${event.message} (${event.at[0]}:${event.at[1]}).`);
  }
}

function drawRun({ text, emphasis, strong }) {
  const leaning = emphasis ? h("em", text) : text;
  return strong ? h("strong", leaning) : leaning;
}

function changeOf(variable, value) {
  return variable.op === "item" ? `${value ? "Gained" : "Lost"}: ${variable.title}` : `${capitalized(titleOf(variable))} is now ${value}.`;
}
