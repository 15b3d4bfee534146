// The Pages screen: each page's map beside its source, and the travel maps.

import { bordersOf } from "../look/map.mjs";
import { button, h, refill } from "../page/dom.mjs";
import { bare, capitalized, spoken } from "../page/names.mjs";
import { deskMap, fitMaps } from "./maps.mjs";
import { addressOf, asked, keepingFocus, show } from "./screens.mjs";
import { get, studio } from "./server.mjs";
import { drawLines, sourceLink } from "./source.mjs";
import { openStart } from "./start.mjs";
import { findWay } from "./tour.mjs";
import { titleOfPage, titleOfSpace } from "./words.mjs";

const MOST_LISTED = 400;

const holder = document.getElementById("pages"), list = h("ul.plain"), detail = h("div.detail");
const filter = h("input.field", { type: "search", placeholder: "Find a page", "aria-label": "Find a page", oninput: () => drawList() });
refill(holder, h("nav", { "aria-label": "Pages" }, filter, list), detail);

let drawn = null, shown = null, space = null;

export async function drawPages() {
  const { book, state } = studio, travel = book.travel.find(({ id }) => id === asked("travel"));
  const subject = travel ?? book.pageById.get(asked("page")) ?? book.pageById.get(state.scene.page) ?? book.pages[0];
  const stamp = `${book.build} ${subject.id} ${Boolean(travel)} ${state.scene.page}`, isAnother = subject.id !== shown?.id;
  if (stamp === drawn) return;
  [drawn, shown] = [stamp, subject];
  if (isAnother) space = null;
  keepingFocus(holder, drawList);
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  // If the page has just been edited away, the next state redraws this.
  const source = travel ? null : await get("page", { id: subject.id }).catch(() => ({ first: 1, lines: [], total: 0 }));
  if (stamp !== drawn) return;
  if (travel) drawTravel(travel);
  else drawPage(subject, source);
  if (isAnother) detail.scrollTop = 0;
}

function drawList() {
  const { book, state } = studio, wanted = filter.value.toLowerCase();
  const items = [
    ...book.travel.map((map) => ({ subject: map, title: titleOfTravel(map), query: { travel: map.id }, aside: "travel map" })),
    ...book.pages.map((page) => ({ subject: page, title: titleOfPage(page.id), query: { page: page.id }, aside: page.id === state.scene.page ? `${page.id} · you are here` : page.id })),
  ].filter(({ subject, title }) => `${subject.id} ${title}`.toLowerCase().includes(wanted));
  refill(
    list,
    items.slice(0, MOST_LISTED).map(({ subject, title, query, aside }) => {
      const attributes = { href: addressOf("pages", query), "aria-current": subject === shown && "true", "data-focus": `page ${subject.id}` };
      return h("li", h("a", attributes, h("span", { dir: "auto" }, title), h("small", aside)));
    }),
    items.length > MOST_LISTED && h("li.faint", `and ${items.length - MOST_LISTED} more; type to find them`),
  );
}

const titleOfTravel = (map) => map.title ?? capitalized(spoken(map.id));

function drawTravel(map) {
  const names = Object.fromEntries(map.spaces.map(({ id }) => [id, titleOfPage(id)]));
  refill(detail, h("header", h("h2", titleOfTravel(map))), deskMap(map, { names, onTap: (page) => show("pages", { page }) }), h("p.faint", "Pick a place to open its page."));
  fitMaps(detail);
}

function drawPage(page, source) {
  const { id, map, facts, rules, entries } = page, title = titleOfPage(id);
  if (!map?.spaces.some((each) => each.id === space)) space = null;
  const entryAt = new Map(entries.filter(({ at }) => at.file === page.at.file).map((entry) => [entry.at.line, entry.id]));
  const mentions = (text) => space !== null && !/^\s*[>#|]/.test(text) && text.split(/[^\p{L}\p{N}_]+/u).includes(bare(space));
  const about = (number, text) => ({
    current: mentions(text),
    beside: entryAt.has(number) && [
      button(".link", "find a way here", () => findWay(entryAt.get(number))),
      button(".link", "play from here", () => openStart({ start: entryAt.get(number) })),
    ],
  });
  const width = detail.querySelector(".map-frame")?.clientWidth || undefined;
  const onTap = (tapped) => {
    space = tapped === space ? null : tapped;
    drawPage(page, source);
  };
  keepingFocus(detail, () => {
    refill(
      detail,
      h(
        "header.row",
        h("h2", { dir: "auto" }, title),
        h("span.grow", sourceLink(page.at)),
        studio.book.game && h("a.button", { href: addressOf("maps", { page: id }) }, map ? "Edit the map" : "Give it a map"),
        h("a.button", { href: addressOf("graph", { page: id }) }, "In the graph"),
        button(".button.primary", "Play from here…", () => openStart({ start: id })),
      ),
      facts.length + rules.length > 0 && h("p.goal", [...facts, ...rules.map((rule) => `Rule: ${rule}`)].join(" ")),
      map && [deskMap(map, { width, label: `Map of ${title}`, selected: space, highlighted: sightFrom(map), highlightMeans: "in sight", onTap }), describe(map)],
      drawLines(source, about),
      source.total > source.lines.length && h("p.faint", `and ${source.total - source.lines.length} more lines`),
    );
    fitMaps(detail);
  });
}

const sightFrom = (map) => map.sight.find((each) => each.space === space)?.sees.filter((id) => id !== space) ?? [];

function describe(map) {
  if (space === null) return h("p.faint.about", "Pick a space for its borders, what it can see, and the lines that name it.");
  const seen = sightFrom(map).map(titleOfSpace).join(", ") || "nothing";
  const facts = [...bordersOf(space, map.borders, titleOfSpace), `in sight (outlined): ${seen}`];
  return h("p.about", { role: "status" }, h("b", `${capitalized(titleOfSpace(space))}. `), facts.map((fact) => `${capitalized(fact)}. `));
}
