// The keyboard. Each key presses the button that has it as its `data-key`.

import { h, openDialog } from "../page/dom.mjs";
import { letGo } from "./aiming.mjs";
import { show } from "./screens.mjs";
import { dismiss } from "./toast.mjs";

const SCREEN_KEYS = { p: "play", o: "problems", g: "graph", a: "pages" };
const HELP = [
  [["1", "…", "9", "0"], "Give that answer"],
  [["↑", "↓"], "Go through the answers"],
  [["e"], "End the turn"],
  [["m"], "Go to the map, where the arrows move and Enter chooses"],
  [["h"], "Go to the hand"],
  [["u"], "Undo"],
  [["b"], "Let the bot play this turn"],
  [["n"], "New game, from any page"],
  [["←", "→"], "Step through a witness or a walkthrough"],
  [["Esc"], "Put down what you have picked, or leave a field"],
  [["v", "d", "s", "b"], "In Maps: Select, Draw, Split, Borders. The arrows move a cursor, and Enter clicks"],
  [["c", "f", "r"], "In Maps: go to the next corner, finish an outline, redo"],
  [["p", "o", "g", "a"], "Play, Problems, Graph, Pages"],
];

export function showKeys() {
  const keys = (names) => names.map((name) => [name === "…" ? name : h("kbd", name), " "]);
  openDialog("Keys", h("dl.keys", HELP.map(([names, meaning]) => [h("dt", keys(names)), h("dd", meaning)])));
}

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    const { target, key } = event, isInAField = target.matches?.("input");
    if (isInAField && key === "Escape" && !target.closest("dialog")) return target.blur();
    const isTyping = target.matches?.("select") || (isInAField && !(target.type === "number" && /^[a-z?]$/.test(key)));
    if (isTyping || document.querySelector("dialog[open]") || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (obey(key, target) !== false) event.preventDefault();
  });
}

function obey(key, focused) {
  const inView = (selector) => [...document.querySelectorAll(`main > :not([hidden]) ${selector}`)];
  const keyed = inView("[data-key]").find(({ dataset }) => dataset.key.split(" ").includes(key));
  if (keyed) return keyed.click();
  if (Object.hasOwn(SCREEN_KEYS, key)) return show(SCREEN_KEYS[key]);
  switch (key) {
    case "?": return showKeys();
    case "m": return inView(".map-space[tabindex='0']")[0]?.focus();
    case "h": return inView("#asking .hand button:enabled")[0]?.focus();
    case "Escape": return dismiss(), letGo();
    case "ArrowDown": case "ArrowUp": {
      const choices = inView("#asking .choice"), at = choices.indexOf(focused);
      if (!choices.length || !(focused === document.body || focused.closest("#asking"))) return false;
      return choices.at(key === "ArrowDown" ? (at + 1) % choices.length : Math.max(at, 0) - 1).focus();
    }
    default: return false;
  }
}
