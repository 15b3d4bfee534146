// The character sheets, and what the party has in common.

import { button, h, refill } from "../page/dom.mjs";
import { capitalized } from "../page/names.mjs";
import { aim, forDiscard, forPiece } from "./aiming.mjs";
import { drawLife, shortOf } from "./board.mjs";
import { cardChip } from "./cards.mjs";
import { drawHand, drawThing } from "./hand.mjs";
import { studio } from "./server.mjs";
import { counted, titleOfSpace } from "./words.mjs";

export function drawSheets(holder) {
  const { table } = studio.state.scene;
  refill(holder, table?.heroes.length > 0 && [h("div.heroes", table.heroes.map((hero) => drawHero(hero, table))), drawParty(table)]);
}

function drawHero(hero, table) {
  const { serial, name, card, sheet, clarity, held, space } = hero, short = shortOf(serial, table.heroes), choices = forPiece(serial);
  const states = [
    hero.down && capitalized(studio.book.game.fallen),
    hero.exited && "Has left the map",
    hero.suspicious && "Suspicious",
  ];
  return h(
    table.in_turn && serial === table.active ? "section.panel.hero.active" : "section.panel.hero",
    { "data-seat": serial, "aria-label": name },
    h(
      "header",
      choices.length ? button(".badge.live", short, () => aim(choices), { "aria-label": `Choose ${name}` }) : h("span.badge", { "aria-hidden": "true" }, short),
      cardChip(card, { serials: [serial], words: name, classes: ".name" }),
      drawLife(hero),
    ),
    h(
      "p.row.facts",
      space && h("span.faint", `at ${titleOfSpace(space)}`),
      clarity !== undefined && h("span", "Clarity ", h("b", String(clarity))),
      states.filter(Boolean).map((state) => h("span.chip.hostile", state)),
    ),
    drawHand(hero, "sheet"),
    h("p.row.held", sheet && cardChip(sheet, { serials: [serial] }), held.map((copy) => drawHeld(copy, serial))),
  );
}

function drawHeld({ card, serial, equipped, batteries }, bearer) {
  const aside = [!equipped && "packed", batteries > 0 && counted(batteries, "battery", "batteries")].filter(Boolean).join(", ");
  return cardChip(card, { serials: [serial, bearer], classes: equipped ? "" : ".packed", aside });
}

function drawParty(table) {
  const chips = (ids) => ids.map((id) => cardChip(id)), copies = (held) => held.map((copy) => drawHeld(copy));
  const rows = [
    [studio.book.game.in_force, chips(table.in_force)],
    ["The party has", [...chips(table.party_has), ...copies(table.shared)]],
    ...(table.nexus ? ofTheDream(table, chips) : []),
    ...(table.dials ? ofTheColony(table, chips, copies) : []),
    ["Discards", drawDiscards(table.discards)],
  ];
  const shown = rows.filter(([, contents]) => contents.length);
  return h("section.panel.party", { "aria-label": "The party" }, h("dl", shown.map(([name, contents]) => [h("dt", name), h("dd.row", contents)])));
}

function ofTheDream(table, chips) {
  const { signs, signs_left: left, insight, clues, bag, child_die: childDie, reserves_left: reserves } = table;
  return [
    ["Vital signs", [...signs.map((sign) => h("span.chip.sign", { "data-sign": sign }, sign)), h("span.faint", `${left} to come`)]],
    ["Progress", [measure("insight", insight), measure("clues", clues), measure("reserve avatars", reserves.join(" + "))]],
    ["Nexus", chips(table.nexus)],
    ["Dice", [measure("in the bag", bag), childDie > 0 && measure("inner child die", childDie)]],
  ];
}

function ofTheColony(table, chips, copies) {
  const { time, ...dials } = table.dials;
  return [
    ["Dials", [measure("time", table.allowance ? `${time} of ${table.allowance}` : time), ...Object.entries(dials).map(([name, level]) => measure(name, level))]],
    ["The Hunt", table.hunt.map(({ card, figures }) => cardChip(card, { aside: figures > 1 && `× ${figures}` }))],
    ["Colony supply", copies(table.stores)],
    ["Broken", copies(table.broken)],
    ["Goals complete", chips(table.goals)],
    ["Decks", [measure("action cards", table.deck), measure("items", table.items_left)]],
  ];
}

function measure(name, value) {
  return h("span.measure", `${capitalized(name)} `, h("b", String(value)));
}

function drawDiscards(discards) {
  return [...new Set(discards)].sort().map((name) => {
    const copies = discards.filter((each) => each === name).length, wanted = forDiscard(name);
    const pile = [drawThing(name), copies > 1 && h("small", `×${copies}`)];
    return wanted.length ? button(".pile.live", pile, () => aim(wanted)) : h("span.pile", pile);
  });
}
