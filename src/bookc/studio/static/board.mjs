// The page's map with all that stands on it, or the travel map; then the threat track, the enemies and the tasks.

import { button, h, refill } from "../page/dom.mjs";
import { capitalized, spoken } from "../page/names.mjs";
import { aim, forPiece, forSpace } from "./aiming.mjs";
import { cardChip } from "./cards.mjs";
import { drawThing } from "./hand.mjs";
import { deskMap, fitMaps } from "./maps.mjs";
import { studio } from "./server.mjs";
import { counted, initial, titleOfCard, titleOfPage, titleOfSpace } from "./words.mjs";

const DRAWN_AS_MARKERS = ["objective", "insight", "search", "scavenge"];
const MOST_PIPS = 12;

export function drawBoard(holder) {
  const { table, map: narrators, page, question } = studio.state.scene;
  const width = holder.querySelector(".map-frame")?.clientWidth || undefined, map = table?.map ?? narrators;
  const isTravelling = question?.id === "@travel" || question?.id.startsWith("@mission");
  const drawPage = () => [
    drawHeading(page, table),
    h(
      "div.table",
      tappable(map, { width, label: `Map of ${titleOfPage(page)}`, ...(table && standing(table)) }),
      table && h("div.tracks", drawThreat(table), drawFoes(table), table.tasks.map(drawTask)),
    ),
  ];
  refill(holder, isTravelling ? drawTravel(width) : map && drawPage());
  fitMaps(holder);
}

function drawHeading(id, table) {
  const page = studio.book.pageById.get(id), rules = table?.page_rules ?? page?.rules ?? [];
  const facts = table ? [table.goal && `Goal: ${table.goal}`] : page?.facts ?? [];
  return h(
    "header",
    h(
      "div.row",
      h("h2", { dir: "auto" }, titleOfPage(id)),
      table && h(table.hostile ? "span.chip.hostile" : "span.chip.safe", table.hostile ? "Hostile" : "Safe"),
      studio.state.scene.leaving && h("span.chip.leaving", "The page turns when this turn ends"),
    ),
    h("p.goal", [...facts, ...rules.map((rule) => `Rule: ${rule}`)].filter(Boolean).join(" ")),
  );
}

function tappable(map, options) {
  const highlighted = map.spaces.map(({ id }) => id).filter((id) => forSpace(id).length);
  const onTap = (space, piece) => {
    const atThePiece = piece === undefined ? [] : forPiece(Number(piece));
    aim(atThePiece.length ? atThePiece : forSpace(space));
  };
  return deskMap(map, { ...options, highlighted, highlightMeans: "can be chosen", onTap });
}

/** A search marker is shown only while its token is there. */
function standing({ map, heroes, foes, others, tokens, child, active, in_turn: inTurn }) {
  const pieces = {}, markers = {};
  const put = (space, piece) => space && (pieces[space] ??= []).push(piece);
  const aimed = (serial, more = "") => ({ id: String(serial), classes: `${more}${forPiece(serial).length ? " live" : ""}` });
  for (const { id, markers: printed } of map.spaces) {
    const lying = tokens.filter(({ space, card }) => space === id && DRAWN_AS_MARKERS.includes(card)).map(({ card }) => card);
    markers[id] = [...printed.filter((marker) => !DRAWN_AS_MARKERS.includes(marker)), ...new Set(lying)];
  }
  for (const { serial, name, space } of heroes) {
    put(space, { name, short: shortOf(serial, heroes), kind: "hero", active: inTurn && serial === active, ...aimed(serial, `seat-${serial}`) });
  }
  for (const foe of foes) put(foe.space, { name: foe.name, short: shortOfFoe(foe), kind: "enemy", ...aimed(foe.serial) });
  for (const other of others) put(other.space, { name: other.name, short: shortOfFoe(other), kind: "token", ...aimed(other.serial) });
  for (const { card, serial, space } of tokens.filter(({ card }) => !DRAWN_AS_MARKERS.includes(card))) {
    put(space, { name: titleOfCard(card), short: initial(titleOfCard(card)), kind: "token", ...aimed(serial) });
  }
  put(child, { name: "the inner child", short: "♥", kind: "token" });
  return { pieces, markers, borders: map.borders.map((border) => ({ own: "", ...border })) };
}

/** A hero's initial, or its seat's number if another shares that. */
export function shortOf(serial, heroes) {
  const initials = heroes.map(({ name }) => initial(name)), own = initials[serial];
  return initials.indexOf(own) === initials.lastIndexOf(own) ? own : String(serial + 1);
}

function shortOfFoe({ name }) {
  return initial(name) + (name.match(/ (\d)$/)?.[1] ?? "");
}

function drawTravel(width) {
  const { table, values, question } = studio.state.scene, { travel, cardById } = studio.book;
  const party = table?.location ?? values["@location"];
  const missions = question.id === "@travel" ? table?.in_force ?? [values.mission, values["side mission"]] : question.choices.map(({ card }) => card);
  const aims = missions.map((id) => cardById.get(id)?.aims_at);
  const inUse = travel.filter(({ spaces }) => spaces.some(({ id }) => id === party || aims.includes(id) || forSpace(id).length));
  return (inUse.length ? inUse : travel.slice(0, 1)).map((map) => {
    const each = (make) => Object.fromEntries(map.spaces.map((space) => [space.id, make(space)]));
    const markers = each(({ id, markers: own }) => [...own, ...(id === party ? ["party"] : []), ...(aims.includes(id) ? ["mission"] : [])]);
    const title = map.title ?? capitalized(spoken(map.id));
    return [h("header", h("h2", title)), tappable(map, { width, label: title, markers, names: each(({ id }) => titleOfPage(id)) })];
  });
}

function drawThreat({ threat, threat_limit: limit, hostile }) {
  const empty = Array.from({ length: Math.min(MOST_PIPS, Math.max(0, limit - threat.length)) }, () => h("span.slot"));
  return h(
    "section.panel.threat",
    h("h3.label", `Threat ${threat.length} of ${limit}`),
    h("div.hand", threat.map((name) => drawThing(name)), empty),
    h("p.faint", hostile ? "When it is full, the enemies act." : "When it is full, the page's threat strikes."),
  );
}

function drawFoes({ foes, others }) {
  const drawFoe = (foe) => {
    const attacks = forPiece(foe.serial), badge = h("span.badge.enemy", { "aria-hidden": "true" }, shortOfFoe(foe));
    return h(
      "li.foe",
      attacks.length ? button(".badge.enemy.live", shortOfFoe(foe), () => aim(attacks), { "aria-label": attacks.map(({ label }) => label).join(", or ") }) : badge,
      cardChip(foe.card, { serials: [foe.serial], words: foe.name, classes: ".name" }),
      foe.life > 0 && drawLife(foe),
      h("span.faint", [foe.life > 0 && `defense ${foe.defense}`, foe.space ? titleOfSpace(foe.space) : "off the map"].filter(Boolean).join(" · ")),
      foe.held.map(({ card, serial }) => cardChip(card, { serials: [serial] })),
    );
  };
  const panel = (figures, one, many) =>
    figures.length > 0 && h("section.panel.foes", h("h3.label", counted(figures.length, one, many)), h("ul.plain", figures.map(drawFoe)));
  return [panel(foes, "enemy", "enemies"), panel(others, "other figure", "other figures")];
}

export function drawLife({ life, wounds, toxic = 0 }) {
  const left = Math.max(0, life - wounds - toxic), words = `${left} of ${life} life${toxic ? `, with ${counted(toxic, "toxic wound")}` : ""}`;
  const pip = (_, index) => h(index < left ? "span.pip.full" : index < left + toxic ? "span.pip.toxic" : "span.pip");
  return h("span.life", { role: "img", "aria-label": words, title: words }, life > MOST_PIPS ? `${left}/${life}` : Array.from({ length: life }, pip));
}

function drawTask({ title, attribute, difficulty, total, spaces, committed }) {
  return h(
    "section.panel.task",
    h("h3.label", "Task"),
    h("p", h("b", { dir: "auto" }, title)),
    h("p.faint", `${total} of ${difficulty} ${attribute}`, ` · ${spaces?.map(titleOfSpace).join(", ") ?? "anywhere"}`),
    h("progress", { max: Math.max(1, difficulty), value: total, "aria-label": title }),
    committed.length > 0 && h("div.hand", committed.map((name) => drawThing(name))),
  );
}
