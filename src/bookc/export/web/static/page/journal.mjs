// What the story keeps, the travel map, and the campaign.

import { drawMap } from "../look/map.mjs";
import { cardLink } from "./cards.mjs";
import { h, openDialog, section } from "./dom.mjs";
import { known } from "./known.mjs";
import { pageTitle } from "./names.mjs";

const listOr = (nothing, items) => (items.length ? h("ul.plain", items.map((item) => h("li", item))) : h("p.faint", nothing));

export function openJournal(play) {
  const { game, table } = play, { items, flags, measures } = known(game, table);
  const item = ({ id, title }) => (table?.card(id) ? cardLink(title, [table.card(id)], play) : title);
  openDialog(
    "Journal",
    section(table ? "The party has" : "You have", listOr("Nothing.", items.map(item))),
    measures.length > 0 && section("As things stand", h("dl", measures.map(({ name, value }) => [h("dt", name), h("dd", value)]))),
    table && drawCampaign(play),
    flags.length > 0 && h("details", h("summary.label", "Flags set"), listOr("", flags)),
  );
}

export function drawCampaign(play) {
  return play.table.campaign.map(({ heading, target, done }) => section(
    heading,
    target > 0 && h("p.row", h("progress", { max: target, value: done.length, "aria-label": heading }), `${done.length} of ${target} to win`),
    listOr(target > 0 ? "" : "None yet.", done.map((card) => cardLink(card.title, [card], play))),
  ));
}

export function openTravel({ table }) {
  const drawn = ({ map, ...options }) => section(pageTitle(map.id, map.title), drawMap(map, options));
  const dialog = openDialog("Travel", table.travel.map(drawn));
  for (const figure of dialog.querySelectorAll(".map")) figure.fit();
}
