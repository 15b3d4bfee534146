// Cards to look up.

import { fold } from "../player/text.mjs";
import { button, h, openDialog, refill, section } from "./dom.mjs";
import { capitalized, spoken } from "./names.mjs";

const LETTERS_FOR_A_SPOILER = 3, MOST_LATELY = 6;

let titlePattern;

/** Splits text so that the odd pieces are cards' titles. */
function aroundTitles(text, cards) {
  const titles = () => cards.map(({ title }) => title).filter(Boolean).sort((one, other) => other.length - one.length);
  const escaped = (title) => title.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
  titlePattern ??= new RegExp(`(?<![\\p{L}\\p{N}])(${titles().map(escaped).join("|")})(?![\\p{L}\\p{N}])`, "u");
  return cards.length ? text.split(titlePattern) : [text];
}

/** Text in which each card's title, but for `own`, opens that card. */
export function withCardLinks(text, play, own) {
  const { cards } = play.table.narration;
  return aroundTitles(text, cards).map((piece, index) => {
    return index % 2 && piece !== own ? cardLink(piece, cards.filter(({ title }) => title === piece), play) : piece;
  });
}

export function cardLink(words, cards, play, classes = ".link") {
  const open = () => openDialog(words, cards.map((card) => cardFace(card, play)));
  return button(classes, words, open, { "aria-haspopup": "dialog" });
}

function cardFace(card, play) {
  const line = (selector, contents) => ([depth, text]) => h(selector, { style: `margin-inline-start: ${depth * 1.1}rem` }, contents(text));
  const pictures = play.game.book.board.cards.find(({ id }) => id === card.id).text.filter(({ op }) => op === "picture");
  return h(
    "article.card",
    h("p.label", card.kind),
    pictures.map(({ path, description }) => h("img", { src: play.pictures.get(path), alt: description })),
    card.text.map(line("p.flavour", (text) => text)),
    card.rules.map(line("p", (text) => withCardLinks(text, play, card.title))),
  );
}

/** The cards that effects have named, the latest effect's first. */
function cardsNamed({ table, sitting }) {
  const { cards } = table.narration, effects = sitting.turns.flatMap(({ events }) => events).filter(({ type }) => type === "effect");
  const titles = new Set(effects.reverse().flatMap(({ text }) => aroundTitles(text, cards)));
  return [...titles].flatMap((named) => cards.filter(({ title }) => title === named));
}

/** The cards that the story has offered or handed over. */
function cardsInHand({ table, choices }) {
  const given = table.narration.cards.filter(({ id, title }) => table.values.get(id) === true || choices.some(({ answer }) => answer === title));
  return [...given, ...table.cardsInForce, ...table.nexus, ...table.campaign.flatMap(({ done }) => done)];
}

export function openCards(play) {
  const { cards } = play.table.narration, lately = cardsNamed(play), met = new Set([...lately, ...cardsInHand(play)]);
  const shelf = (heading, held) => section(heading, h("div.row", held.map((card) => cardLink(card.title, [card], play, ".button"))));
  const results = h("div.shelves"), count = h("p.faint", { role: "status" });
  const search = () => {
    const wanted = fold(field.value), holds = (text) => fold(text).includes(wanted);
    const isListed = (card) => !card.spoils || met.has(card);
    const named = cards.filter((card) => (isListed(card) || wanted.length >= LETTERS_FOR_A_SPOILER) && [card.title, spoken(card.id)].some(holds));
    const found = named.length ? named : cards.filter((card) => isListed(card) && [card.kind, ...card.rules.map(([, text]) => text)].some(holds));
    refill(
      results,
      !wanted && lately.length > 0 && shelf("Named lately", lately.slice(0, MOST_LATELY)),
      [...new Set(found.map(({ kind }) => kind))].sort().map((kind) => shelf(capitalized(kind), found.filter((card) => card.kind === kind))),
    );
    const withheld = !wanted && found.length < cards.length ? " Those that could spoil the story appear once you meet them, or type their titles." : "";
    refill(count, `${found.length || "No"} ${found.length === 1 ? "card" : "cards"}.${withheld}`);
  };
  const field = h("input.field", { type: "search", placeholder: "A title, a kind or a rule", "aria-label": "Search the cards", oninput: search });
  search();
  const onsubmit = (event) => {
    event.preventDefault();
    results.querySelector("button")?.click();
  };
  openDialog("Cards", h("form.row", { onsubmit }, field), count, results).classList.add("tall");
  if (matchMedia("(hover: hover)").matches) field.focus();
}
