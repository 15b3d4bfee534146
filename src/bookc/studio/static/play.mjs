// The Play screen: its toolbar, and the order in which its parts are drawn.

import { button, h, refill } from "../page/dom.mjs";
import { onAim } from "./aiming.mjs";
import { drawAsking } from "./asking.mjs";
import { drawBoard } from "./board.mjs";
import { drawLog } from "./log.mjs";
import { keepingFocus } from "./screens.mjs";
import { move, request, studio } from "./server.mjs";
import { drawSheets } from "./sheets.mjs";
import { openSource } from "./source.mjs";
import { openStart } from "./start.mjs";
import { toast } from "./toast.mjs";
import { drawTour } from "./tour.mjs";
import { drawValues } from "./values.mjs";
import { counted, withCode } from "./words.mjs";

const part = (id) => document.getElementById(id);

let drawn = null, keeping = false;

export function drawPlay() {
  const { scene, tour, pictures } = studio.state, stamp = `${scene.number} ${pictures} ${tour?.problem?.mended}`;
  if (stamp === drawn) return;
  drawn = stamp;
  part("play").dataset.rules = studio.book.rules;
  part("play").dataset.hand = studio.book.game?.hand ?? "";
  keepingFocus(part("play"), () => {
    drawToolbar();
    drawTour(part("tour"));
    drawTable();
    drawValues(part("values"));
    // Last, as it scrolls within whatever room the question has left it.
    drawLog();
  }, part("asking"));
  part("asking").querySelector("input")?.focus({ preventScroll: true });
}

function drawTable() {
  drawAsking(part("asking"));
  drawBoard(part("board"));
  drawSheets(part("sheets"));
}

onAim(() => keepingFocus(part("play"), drawTable, part("asking")));

function drawToolbar() {
  const { scene, tour } = studio.state, { steps, undo_keeps: undoKeeps, page_opened: opened, opening, table, question } = scene;
  const tool = (words, title, act, enabled = true, key = null) => {
    return button(".button", words, act, { title: key ? `${title} (${key})` : title, disabled: !enabled, "data-key": key, "data-focus": words });
  };
  const replayPage = async () => (await move("replay"))?.result === false && openStart({ start: scene.page, values: scene.values });
  const changed = Object.keys(opening.values).length;
  const origin = [
    studio.book.rules !== "story" && (table ? "Full rules" : "Narrator"),
    !tour && `seed ${opening.seed}`,
    opening.start && `from ${opening.start}`,
    changed > 0 && `${counted(changed, "value")} chosen`,
  ];
  refill(
    part("toolbar"),
    tool("Undo", "Take back the last move", () => move("rewind", { kept: undoKeeps }), undoKeeps > 0, "u"),
    tool("Replay page", "Go back to the moment this page opened", replayPage, opened !== steps && !scene.page.startsWith("@")),
    table && tool("Bot plays turn", "Let the bot answer until the next turn", () => move("bot"), question !== null, "b"),
    tool("New game…", "Start again, from any page and with any values", () => openStart(), true, "n"),
    tool("Keep as walkthrough", "Add this play to the book, as a test", keep),
    h("p.faint.origin", origin.filter(Boolean).join(" · ")),
  );
}

async function keep() {
  if (keeping) return;
  keeping = true;
  toast("Trying it as a walkthrough…");
  try {
    const { title, at, by_the_rules: isWhole } = await request("keep");
    const how = isWhole === undefined ? "" : isWhole ? " It holds the whole game, dice and all." : " It holds only the story's moves, as this game can't be played again from its start.";
    toast([`Kept as “${title}” in `, button(".link", `${at.file}:${at.line}`, () => openSource(at)), ". It passes.", how]);
  } catch (error) {
    toast(["This play wasn't kept: ", withCode(error.message), "."], { bad: true });
  } finally {
    keeping = false;
  }
}
