// The Nexus: this game's comazones in a ring around the sleeper's eye, and the clues to weigh against them.

import { isMade } from "../player/book.mjs";
import { choiceButton } from "./asking.mjs";
import { cardLink } from "./cards.mjs";
import { button, h, openDialog, refill, section } from "./dom.mjs";

/** In hundredths of the drawing's width. */
const WIDEST_PORTAL = 32, MARGIN = 2;

/** Beside the question. A tap only selects, as on a map. */
export function drawNexus(play) {
  const about = h("div.about", { "aria-live": "polite" }, h("p.faint", "Tap a comazone to read its card."));
  const way = (card) => play.choices.filter(({ space }) => space === card.id).map((choice) => {
    return h("li", choiceButton({ ...choice, words: `Enter ${choice.words}`, urgent: true }, play));
  });
  const show = (card) => refill(about, comazone(card, play, h("ul.choices", way(card)))).scrollIntoView({ block: "nearest" });
  return [ring(play.table, show), about, clues(play.table)];
}

export function openNexus(play) {
  const { table } = play, cards = new Map(table.nexus.map((card) => [card, comazone(card, play)]));
  if (!cards.size) return openDialog("The Nexus", h("p.faint", "You haven't come to the Nexus yet."));
  const show = (card) => {
    cards.get(card).scrollIntoView({ block: "center" });
    cards.get(card).querySelector("button").focus({ preventScroll: true });
  };
  return openDialog("The Nexus", ring(table, show), clues(table), section("Comazones", [...cards.values()]));
}

const whereabouts = ({ page }) => (isMade(page) ? "just left" : "you are here");

function ring(table, show) {
  const { nexus, cardsInForce } = table;
  // Portals shrink until neighbours no longer touch.
  const apart = 0.9 * Math.sin(Math.PI / Math.max(2, nexus.length));
  const share = Math.min(WIDEST_PORTAL, ((100 - 2 * MARGIN) * apart) / (1 + apart)), radius = 50 - MARGIN - share / 2;
  const places = nexus.map((card, index) => {
    const turn = index / nexus.length, angle = 2 * Math.PI * turn;
    return { card, turn, x: 50 + radius * Math.sin(angle), y: 50 - radius * Math.cos(angle), here: cardsInForce.includes(card) };
  });
  const portals = places.map(({ card, turn, x, y, here }) => {
    const select = ({ currentTarget }) => {
      for (const portal of portals) portal.setAttribute("aria-pressed", portal === currentTarget);
      show(card);
    };
    const style = `left: ${x}%; top: ${y}%; --turn: ${turn + 0.6}turn`;
    const words = [h("span", card.title), here && h("small", whereabouts(table))];
    return button(here ? ".portal.here" : ".portal", words, select, { style, "aria-pressed": "false" });
  });
  const figure = h("div.nexus", { role: "group", "aria-label": "The comazones of the Nexus", style: `--share: ${share}%` });
  // Only numbers go into this markup.
  figure.innerHTML = `<svg viewBox="0 0 100 100" aria-hidden="true">
    <circle class="orbit" cx="50" cy="50" r="${radius}"/>
    ${places.map(({ x, y, here }) => `<path class="${here ? "way here" : "way"}" d="M50 50L${x} ${y}"/>`).join("")}
    <path class="eye" d="M39 50Q50 38 61 50Q50 62 39 50"/><circle class="iris" cx="50" cy="50" r="4"/>
    <circle class="eye" cx="50" cy="50" r="1.5"/>
  </svg>`;
  figure.append(...portals);
  return figure;
}

function comazone(card, play, ...more) {
  const here = play.table.cardsInForce.includes(card);
  return h(
    here ? "article.panel.here" : "article.panel",
    h("h4", cardLink(card.title, [card], play), " ", here && h("span.chip", whereabouts(play.table))),
    card.text.map(([, text]) => h("p.flavour", text)),
    more,
  );
}

function clues(table) {
  const revealed = table.clues.map((clue) => h("li.flavour", clue));
  return section("Clues to the Prime", revealed.length ? h("ul", revealed) : h("p.faint", "None has been revealed."));
}
