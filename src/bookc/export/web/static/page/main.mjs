// Starts the page, and draws it again after each move.

import { drawQuestion } from "./asking.mjs";
import { drawBoard } from "./board.mjs";
import { openCards } from "./cards.mjs";
import { choicesOf } from "./choices.mjs";
import { button, h, refill } from "./dom.mjs";
import { openJournal, openTravel } from "./journal.mjs";
import { Keeper } from "./keeper.mjs";
import { listenForKeys } from "./keys.mjs";
import { isTold } from "./known.mjs";
import { applySettings, downloadEarlier, openMenu } from "./menu.mjs";
import { openNexus } from "./nexus.mjs";
import { Shelf } from "./shelf.mjs";
import { drawTurn, firstInView } from "./story.mjs";
import { Table } from "./table.mjs";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("book").textContent), { book, narration } = data;
const tableOf = (game) => narration && new Table(narration, game);
const sift = (game, event) => event.type !== "changed" || isTold(game, tableOf(game), event);
const shelf = new Shelf(book.title), keeper = new Keeper(data, sift, shelf, trialGame());

const agreesToLeave = () => confirm("This browser can't keep the game that you are playing. Leave it?");

/** What every part of the page is given. `draw` adds the `sitting`, `game`, `table` and `choices` of the moment. */
const play = {
  keeper,
  pictures: new Map(data.pictures),
  answer(answer) {
    const taken = keeper.answer(answer);
    draw();
    attend();
    if (taken) giveCues();
  },
  undo() {
    if (!keeper.undo() && !keeper.superseded) return;
    draw();
    attend();
  },
  replace(record) {
    keeper.replace(record, agreesToLeave);
    draw();
    attend();
  },
  restart: () => play.replace(null),
  takeOver() {
    keeper.takeOver(agreesToLeave);
    draw();
    attend();
  },
  delete(record) {
    keeper.delete(record);
    draw();
  },
};

const undo = { name: "Undo", key: "U", act: play.undo };
const tools = [
  undo,
  narration?.cards.length > 0 && { name: "Cards", key: "C", act: () => openCards(play) },
  narration?.builtins.comazone && { name: "Nexus", key: "N", act: () => openNexus(play) },
  book.board?.travel.length > 0 && { name: "Travel", key: "T", act: () => openTravel(play) },
  { name: "Journal", key: "J", act: () => openJournal(play) },
  { name: "Menu", key: "M", act: () => openMenu(play, tools) },
].filter(Boolean);

/** `#seed=42` and `#draws=by-hand` after the address. */
function trialGame() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const trial = {
    ...(/^-?\d+$/.test(asked.get("seed")) && { seed: asked.get("seed") }),
    ...(asked.get("draws") === "by-hand" && { drawsByHand: true }),
  };
  return Object.keys(trial).length ? trial : null;
}

function draw() {
  const { sitting, game, superseded } = keeper, table = tableOf(game);
  Object.assign(play, { sitting, game, table, choices: choicesOf(game, table) });
  // Measuring lays the page out, so it is done before anything changes, and again only once all has.
  const panel = table && drawBoard(play);
  drawStory(firstInView(sitting.turns));
  refill(byId("board"), panel).hidden = !panel;
  // In one column, the map would part a passage from a question about it.
  const aboutTheBoard = game.question?.kind === "action" || play.choices.some(({ space }) => space);
  byId("question")[aboutTheBoard ? "before" : "after"](byId("board"));
  byId("play").classList.toggle("with-board", Boolean(panel));
  refill(byId("question"), superseded ? drawSuperseded() : drawQuestion(play));
  drawNotices();
  undo.button.disabled = superseded || !game.canUndo;
  for (const figure of document.querySelectorAll("#board .map")) figure.fit();
}

function drawSuperseded() {
  return [
    h("p.aside.warn", { role: "status", lang: "en" }, "This game has gone on in another tab or window."),
    h("div.row.over", button(".button.primary", "Continue it here", play.takeOver)),
  ];
}

function drawNotices() {
  const dismiss = () => {
    keeper.dismissNotices();
    drawNotices();
    byId("latest").focus({ preventScroll: true });
  };
  const { notices, oldSave } = keeper;
  const buttons = h("div.row", oldSave && button(".button", "Download the old save", () => downloadEarlier(book, oldSave)), button(".button", "Dismiss", dismiss));
  refill(byId("notices"), notices.length > 0 && h("div.aside.warn", h("div", notices.map((notice) => h("p.notice", notice))), buttons));
}

function drawStory(first) {
  const { turns, origin } = keeper.sitting, shown = turns.slice(first).map((turn) => drawTurn(turn, play));
  const showEarlier = () => {
    drawStory(firstInView(turns.slice(0, first)));
    byId("story").querySelector(".turn").focus();
  };
  shown.forEach((turn) => turn.removeAttribute("id"));
  shown.at(-1).id = "latest";
  if (first > 0) shown.unshift(button(".button.quiet.earlier", "Read earlier pages", showEarlier));
  // A turn that stays where it is needn't be laid out again.
  const story = byId("story");
  for (const child of [...story.childNodes]) if (!shown.includes(child)) child.remove();
  shown.forEach((element, at) => story.children[at] === element || story.insertBefore(element, story.children[at] ?? null));
  byId("cover").hidden = first > 0 || "save" in origin;
}

/** Brings the new passage into view, and a screen reader to it. */
function attend() {
  const latest = byId("latest"), field = matchMedia("(hover: hover)").matches && document.querySelector("[data-focus]");
  (field || latest).focus({ preventScroll: true });
  // As far down as shows the answers, but never past the start of what is new.
  const news = latest.querySelector(":not(.echo)") ? latest : byId("question");
  const top = news.getBoundingClientRect().top - byId("bar").offsetHeight - 16;
  const bottom = byId("question").getBoundingClientRect().bottom - innerHeight + 24;
  scrollTo(0, keeper.sitting.turns.length > 1 ? scrollY + Math.min(top, bottom) : 0);
}

/** In one column, the map can push the answers a long way down. */
function offerWayToAnswers() {
  const question = byId("question"), way = button(".button.to-answers", "Answers ↓", () => {
    question.querySelector("button, input").focus({ preventScroll: true });
    question.scrollIntoView();
  }, { hidden: true });
  document.body.append(way);
  new IntersectionObserver((sightings) => {
    const { isIntersecting, boundingClientRect } = sightings.at(-1);
    way.hidden = isIntersecting || boundingClientRect.top < 0;
  }).observe(question);
}

function giveCues() {
  for (const { type, name } of keeper.sitting.turns.at(-1).events) {
    if (type === "cue") document.dispatchEvent(new CustomEvent("bookc:cue", { detail: { name } }));
  }
}

applySettings();
for (const tool of tools) tool.button = button(".button.quiet", tool.name, tool.act, { "aria-keyshortcuts": tool.key });
refill(byId("tools"), tools.map((tool) => tool.button));
listenForKeys(byId("question"));
offerWayToAnswers();
history.scrollRestoration = "manual";
draw();
attend();
if (keeper.sitting.turns.length === 1 && !("save" in keeper.sitting.origin)) giveCues();
keeper.shelf?.watch(draw);
addEventListener("hashchange", () => JSON.stringify(trialGame()) === JSON.stringify(keeper.trial) || location.reload());
addEventListener("beforeunload", (event) => keeper.unsaved && keeper.game.question && event.preventDefault());
