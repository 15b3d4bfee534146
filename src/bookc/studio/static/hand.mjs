// Comanauts' dice and Aftermath's action cards. Each has a sign as well as a colour.

import { button, h } from "../page/dom.mjs";
import { handOf, pick } from "./aiming.mjs";
import { studio } from "./server.mjs";

const DICE = {
  "red": ["Str", "strength"], "green": ["Agi", "agility"], "yellow": ["Sma", "smarts"], "blue": ["Res", "resistance"],
  "purple": ["Any", "any attribute"], "white": ["Cla", "clarity"], "threat": ["!"], "suspicious": ["?"], "inner child": ["♥"],
};
const SUITS = {
  red: ["Str", "strength"], green: ["Agi", "agility"], yellow: ["Ins", "instinct"], blue: ["Res", "resistance"],
  white: ["Any", "any attribute"], black: ["!", "threat"], calamity: ["!!"],
};

function facts(name) {
  const isDie = studio.book.game.hand === "dice", [colour, value] = isDie ? [name] : name.split(" ");
  const [sign = "", meaning] = (isDie ? DICE : SUITS)[colour] ?? [];
  return {
    classes: `.thing.${isDie ? "die" : "action-card"}`,
    attributes: { "data-colour": colour, "data-name": name, title: meaning ? `${name}: ${meaning}` : name },
    face: value ? [h("b", value), h("small", sign)] : h("small", sign),
  };
}

export function drawThing(name) {
  const { classes, attributes, face } = facts(name);
  return h(`span${classes}`, { ...attributes, role: "img", "aria-label": name }, face);
}

/** A hand is drawn both by the question and on its sheet; Tab stops only at the first. */
export function drawHand(hero, where) {
  const things = handOf(hero), isAnyPickable = things.some(({ canPick }) => canPick);
  const drawOne = (thing) => {
    const { classes, attributes, face } = facts(thing.name);
    const drawn = button(classes, face, () => pick(thing), {
      ...attributes,
      "aria-label": thing.isStored ? `${thing.name}, stored` : thing.name,
      "aria-pressed": String(thing.isPicked),
      "data-focus": `${where} ${hero.serial} ${thing.index}`,
      disabled: !thing.canPick,
      tabindex: where === "asked" ? null : -1,
    });
    return thing.isStored ? h("span.stored", h("span.label", "Stored"), drawn) : drawn;
  };
  return things.length > 0 && h(isAnyPickable ? "div.hand.picking" : "div.hand", { role: "group", "aria-label": `${hero.name}'s hand` }, things.map(drawOne));
}
