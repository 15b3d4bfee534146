// Checks the JavaScript player: `node conformance/run.mjs [FILE...]`. It is also a model for another player's harness.

import { deepStrictEqual } from "node:assert";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { roll } from "../src/bookc/export/web/static/player/dice.mjs";
import { FormatError, IllegalAnswer } from "../src/bookc/export/web/static/player/errors.mjs";
import { Game } from "../src/bookc/export/web/static/player/game.mjs";
import { fold, squeeze } from "../src/bookc/export/web/static/player/text.mjs";

/** Each yields what this player makes of the file's items, to be compared with the items themselves. */
const CHECKS = {
  *"bookc-dice"({ rolls }) {
    for (const item of rolls) yield [{ ...item, ...roll(item.seed >>> 0, item.dice, item.sides) }, item];
  },
  *"bookc-matching"({ texts }) {
    for (const item of texts) yield [{ ...item, label: fold(item.text), riddle: squeeze(item.text) }, item];
  },
  *"bookc-trace"({ book, steps }) {
    let game;
    const take = (step) => {
      if ("save" in step) return { save: JSON.parse(game.save()) };
      if ("undo" in step && !game.undo()) return { refused: true };
      try {
        if ("start" in step) game = new Game(book, { seed: step.start });
        if ("resume" in step) game = Game.resume(book, JSON.stringify(step.resume));
        if ("answer" in step) game.answer(step.answer);
      } catch (error) {
        if (error instanceof IllegalAnswer || error instanceof FormatError) return { refused: true };
        throw error;
      }
      return { events: game.events, question: game.question, ...("resume" in step && { notices: game.notices }) };
    };
    for (const step of steps) {
      const { start, answer, undo, resume, ...expected } = step;
      yield [take(step), expected];
    }
  },
};

function published() {
  const folder = fileURLToPath(new URL(".", import.meta.url));
  return readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json")).sort().map((name) => join(folder, name));
}

for (const file of process.argv.length > 2 ? process.argv.slice(2) : published()) {
  let passed = 0;
  try {
    const document = JSON.parse(readFileSync(file, "utf8"));
    for (const [actual, expected] of CHECKS[document.format](document)) {
      deepStrictEqual(actual, expected);
      passed++;
    }
    console.log(`ok ${passed} ${file}`);
  } catch (error) {
    console.log(`FAILED at item ${passed} of ${file}\n${error.stack}`);
    process.exitCode = 1;
  }
}
