// Play from the keyboard.

import { settings } from "./menu.mjs";

/** A key presses the button that names it in `aria-keyshortcuts`. */
export function listenForKeys(question) {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches?.("input, textarea, select") || document.querySelector("dialog[open]")) return;
    const choices = [...question.querySelectorAll(".choice")], step = { ArrowDown: 1, ArrowUp: -1 }[key];
    // Elsewhere the arrows scroll, as a reader of a long passage expects.
    if (step && choices.includes(target)) {
      choices.at((choices.indexOf(target) + step) % choices.length).focus();
      event.preventDefault();
    } else if (settings.shortcuts && !event.repeat) {
      const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
      const pressed = buttons.find((button) => button.getAttribute("aria-keyshortcuts").split(" ").includes(key.toUpperCase()));
      if (pressed) event.preventDefault();
      pressed?.click();
    }
  });
}
