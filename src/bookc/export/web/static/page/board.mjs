// The panel beside a board book's story: the map with its spaces to tap, or whatever else the question calls for.

import { bordersOf, drawMap } from "../look/map.mjs";
import { isMade } from "../player/book.mjs";
import { filled } from "../player/labels.mjs";
import { choiceButton } from "./asking.mjs";
import { withCardLinks } from "./cards.mjs";
import { h, refill } from "./dom.mjs";
import { drawCampaign } from "./journal.mjs";
import { known } from "./known.mjs";
import { capitalized, pageTitle, spaceTitle } from "./names.mjs";
import { drawNexus } from "./nexus.mjs";

let folded = false;
// The next map will most likely be as wide, and so need drawing only once.
let width;

/** Null when there is nothing to show. */
export function drawBoard(play) {
  width = document.querySelector("#board .map-frame")?.clientWidth || width;
  const { table, game } = play, asked = game.question?.id ?? "", { layout } = table;
  if (!game.question) return null;
  if (game.page === "@between") return drawCampaign(play);
  if (asked === "@nexus") return foldable("The Nexus", drawNexus(play));
  if ((asked === "@travel" || asked.startsWith("@mission")) && table.travel.length) {
    const offered = table.travel.filter(({ map }) => map.spaces.some(({ id }) => play.choices.some(({ space }) => space === id)));
    return (offered.length ? offered : table.travel.slice(0, 1)).map((travel) => {
      return foldable(pageTitle(travel.map.id, travel.map.title), tappable(travel, "can be chosen", play));
    });
  }
  if (!layout) return null;
  const { builtins } = table.narration, title = pageTitle(table.page.id, filled(table.page, game.book, game.values) || table.page.title);
  // The book's own variables wait in the journal; these are the ones that matter here and now.
  const isPressing = (id) => /[./]/.test(id) || (isMade(game.book.variableById.get(id)) && !Object.values(builtins).includes(id));
  const measures = known(game, table).measures.filter(({ id }) => isPressing(id));
  const line = (text) => h("li", withCardLinks(text, play));
  return foldable(
    title,
    h("p.row.measures", measures.map(({ name, value }) => h("span.chip", { "data-value": value }, `${name} `, h("b", value)))),
    tappable({ ...layout, label: `Map of ${title}` }, "something can happen here", play),
    h("ul.plain.standing", table.goals.map(line), table.rules.map((rule) => line(`Rule: ${rule}`))),
  );
}

function foldable(title, ...contents) {
  return h("details", { open: !folded, ontoggle: ({ target }) => (folded = !target.open) }, h("summary", h("h2", title)), contents);
}

/** A tap only selects, so that a slip of the thumb reads nothing out. */
function tappable(layout, highlightMeans, play) {
  const holder = h("div"), about = h("div.about", { "aria-live": "polite" });
  const highlighted = play.choices.map(({ space }) => space).filter(Boolean);
  const select = (selected) => {
    const onTap = (id) => {
      const figure = select(id === selected ? undefined : id);
      figure.fit();
      figure.focusSpace(id);
      about.scrollIntoView({ block: "nearest" });
    };
    refill(holder, drawMap(layout.map, { ...layout, highlighted, highlightMeans, selected, onTap, width }));
    refill(about, selected ? describe(layout, selected, play) : highlighted.length > 0 && h("p.faint", "Tap an outlined space for what can happen there."));
    return holder.firstChild;
  };
  select();
  return [holder, about];
}

function describe({ map, names, markers, borders }, id, play) {
  const nameOf = (space) => names?.[space] ?? spaceTitle(map, space);
  // Sight is worked out for the borders as drawn.
  const asDrawn = !names && borders.every(({ kind }, index) => kind === map.borders[index].kind);
  const sees = asDrawn ? (map.sight.find(({ space }) => space === id)?.sees ?? []) : [];
  const facts = [markers[id].join(", "), ...bordersOf(id, borders, nameOf), sees.length && `in sight: ${sees.map(nameOf).join(", ")}`];
  return h(
    "div.panel",
    h("h3", capitalized(nameOf(id))),
    h("ul.choices", play.choices.filter(({ space }) => space === id).map((choice) => h("li", choiceButton({ ...choice, urgent: true }, play)))),
    h("p.faint", facts.filter(Boolean).map((fact) => `${capitalized(fact)}. `)),
  );
}
