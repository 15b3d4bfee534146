// The frame around the screens: the header, the banner, the theme, and which screen is shown.

import { button, h, refill } from "../page/dom.mjs";
import { capitalized } from "../page/names.mjs";
import { drawGraph, tellGraph } from "./graph.mjs";
import { listenForKeys, showKeys } from "./keys.mjs";
import { drawMaps } from "./map_editor/screen.mjs";
import { drawPages } from "./pages.mjs";
import { drawPlay } from "./play.mjs";
import { drawProblems } from "./problems.mjs";
import { currentScreen, SCREENS, show } from "./screens.mjs";
import { follow, studio } from "./server.mjs";
import { counted, withCode } from "./words.mjs";

const DRAW = { play: drawPlay, problems: drawProblems, graph: drawGraph, pages: drawPages, maps: drawMaps };
/** These work on a book that has never compiled. */
const ALWAYS_OPEN = ["problems", "maps"];
const PROOF = { running: "Proving…", complete: "Proved", partial: "Partly proved", skipped: "Not proved" };
const THEME_KEY = "bookc-studio-theme";

const part = (id) => document.getElementById(id);

function draw() {
  const { state } = studio, screen = state?.scene || ALWAYS_OPEN.includes(currentScreen()) ? currentScreen() : "problems";
  drawBanner(screen);
  if (!state) return;
  drawHeader();
  for (const name of SCREENS) {
    part(name).hidden = name !== screen;
    part(`to-${name}`).ariaCurrent = name === screen ? "page" : null;
    part(`to-${name}`).ariaDisabled = !state.scene && !ALWAYS_OPEN.includes(name) ? "true" : null;
  }
  part("to-maps").hidden = studio.book?.rules === "story";
  DRAW[screen]();
}

function drawHeader() {
  const { title, packs = [], checks, good, latest, trouble } = studio.state;
  const failing = checks?.walkthroughs.filter(({ failure }) => failure).length ?? 0;
  const { errors = 0, warnings = 0 } = checks ?? {}, total = errors + warnings + failing;
  const standing = errors || failing || trouble ? "bad" : warnings ? "warn" : "good";
  refill(part("title"), title || "Untitled", packs.length > 0 && h("small", { title: packs.join(", ") }, ` + ${counted(packs.length, "pack")}`));
  refill(part("tally"), total > 0 && h(`span.count.${standing}`, String(total)));
  document.title = `${total ? `(${total}) ` : ""}${title || "Untitled"} · bookc studio`;
  // Beside a count of errors, "Proved" would read as a clean bill.
  const proof = errors && checks.proof === "complete" ? null : PROOF[checks?.proof];
  const words = trouble ? "Can't be read" : good !== latest ? "Doesn't compile" : proof;
  const found = [errors && counted(errors, "error"), warnings && counted(warnings, "warning"), failing && counted(failing, "failing walkthrough")];
  const isClean = !total && !trouble && checks.proof === "complete";
  say(part("status"), `${standing} ${checks?.proof}`, () => [words, ...found, isClean && "no problems"].filter(Boolean).join(" · "));
}

function drawBanner(screen) {
  const { state, connected } = studio, banner = part("banner");
  const fallback = state?.good ? " You are playing the last good build." : "";
  if (!connected) return say(banner, "stopped", () => h("p", "The studio has stopped. Run ", h("code", "bookc serve"), " again, and this page will follow."));
  if (state?.trouble) return say(banner, "trouble", () => h("p", withCode(capitalized(state.trouble)), ".", fallback));
  if (!state?.good || state.good === state.latest || screen === "problems") return say(banner, "", () => null);
  const [{ message, excerpts: [{ at }] }] = state.checks.problems;
  say(banner, "broken", () => [
    h("p", h("b", `${at.file}:${at.line} `), withCode(capitalized(message)), ".", fallback),
    button(".button", "Show", () => show("problems")),
  ]);
}

/** Leaves a live region alone unless its words change, so that a screen reader isn't told twice. */
function say(region, kind, contents) {
  const fresh = h("div", contents());
  region.className = kind;
  if (fresh.textContent !== region.textContent) refill(region, [...fresh.childNodes]);
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  tellGraph({ type: "theme", theme });
}

part("theme").addEventListener("click", () => {
  const now = document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  setTheme(now === "dark" ? "light" : "dark");
  localStorage.setItem(THEME_KEY, document.documentElement.dataset.theme);
});
part("keys").addEventListener("click", showKeys);
if (localStorage.getItem(THEME_KEY)) setTheme(localStorage.getItem(THEME_KEY));
addEventListener("hashchange", draw);
listenForKeys();
follow(draw);
