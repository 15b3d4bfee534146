// The book's cards and pictures.

import { button, h, openDialog } from "../page/dom.mjs";
import { aim, forCard } from "./aiming.mjs";
import { studio } from "./server.mjs";
import { sourceLink } from "./source.mjs";
import { titleOfCard, withCode } from "./words.mjs";

const DEEPEST = 4;

export function openCard(id) {
  const card = studio.book.cardById.get(id);
  const line = (selector) => ([depth, text]) => h(selector, { "data-depth": Math.min(depth, DEEPEST), dir: "auto" }, text);
  openDialog(
    card.title,
    h(
      "article.card",
      h("p.row", h("span.label", card.kind), sourceLink(card.at)),
      card.pictures.map(drawPicture),
      card.text.map(line("p.flavour")),
      card.rules.map(line("p")),
    ),
  );
}

/** A click uses the card if that is an answer, and otherwise reads it. `serials` are the copy's and its bearer's. */
export function cardChip(id, { serials = [], words = titleOfCard(id), classes = "", aside } = {}) {
  const card = studio.book.cardById.get(id), uses = forCard(id, ...serials), contents = [words, aside && h("small", ` ${aside}`)];
  if (!card) return h(`span.chip.card-chip${classes}`, contents);
  const focus = `card ${id} ${serials}`, title = card.rules.map(([, text]) => text).join("\n");
  const attributes = { "data-kind": card.kind, "data-focus": focus, title };
  if (!uses.length) return button(`.chip.card-chip${classes}`, contents, () => openCard(id), { ...attributes, "aria-haspopup": "dialog" });
  return h(
    "span.usable",
    button(`.chip.card-chip.live${classes}`, contents, () => aim(uses), { ...attributes, title: uses.map(({ label }) => label).join("\n") }),
    button(".read", "i", () => openCard(id), { "aria-label": `Read ${card.title}`, title }),
  );
}

/** One that can't be shown gives way to the reason. */
export function drawPicture({ number, path, description }) {
  const missing = (reason) => h("p.aside.warn", `Picture: ${description} `, h("small", withCode(reason)));
  if (number === null) return missing(path);
  const src = `/picture?number=${number}&saved=${studio.state.pictures}&build=${studio.state.good}`;
  const onerror = async () => image.replaceWith(missing(await fetch(src).then((reply) => reply.json()).then(({ error }) => error, () => path)));
  const image = h("img", { src, alt: description, onerror });
  return image;
}
