// Turns a click on a space, a figure, a card or a die into an answer, or else into a shorter list of them.

import { move, studio } from "./server.mjs";

const NOT_AT_THE_FIGURE = ["card", "recover"];

let scene, narrowed = null, picked = [], redraw;

export function onAim(listener) {
  redraw = listener;
}

function question() {
  if (scene !== studio.state.scene.number) [scene, narrowed, picked] = [studio.state.scene.number, null, []];
  return studio.state.scene.question ?? { choices: [], shortcuts: [], committed: [] };
}

const everyChoice = () => [...question().choices, ...question().shortcuts];

export function choose({ answers }) {
  return move("answer", { answers });
}

export function forSpace(id) {
  const foes = new Set(studio.state.scene.table?.foes.map(({ serial }) => serial));
  const here = everyChoice().filter(({ space }) => space === id), peaceful = here.filter(({ piece }) => !foes.has(piece));
  return peaceful.length ? peaceful : here;
}

export function forPiece(serial) {
  return everyChoice().filter(({ piece, verb }) => piece === serial && !NOT_AT_THE_FIGURE.includes(verb));
}

/** `serials` are the copy's own, and its bearer's. */
export function forCard(id, ...serials) {
  return everyChoice().filter(({ card, piece }) => card === id && (piece === null || serials.includes(piece)));
}

export function forDiscard(name) {
  return everyChoice().filter(({ verb, takes }) => verb === "focus" && takes[0] === name);
}

export function aim(choices) {
  if (choices.length === 1) return choose(choices[0]);
  if (!choices.length) return letGo();
  question();
  [narrowed, picked] = [choices, []];
  redraw();
  document.querySelector("#asking .choice")?.focus();
}

export function letGo() {
  if (!narrowed && !picked.length) return;
  [narrowed, picked] = [null, []];
  redraw();
}

/** What the menu lists now, and the one choice that is just what has been picked from the hand. */
export function menu() {
  const { choices } = question();
  if (!picked.length) return { choices: narrowed ?? choices, isNarrowed: narrowed !== null };
  const names = pickedNames(), fitting = paidWith(names);
  return { choices: fitting, exact: fitting.find(({ takes }) => takes.length === names.length), isNarrowed: true };
}

/** A hero's dice or cards, the stored die last, each with what a click on it could do. */
export function handOf(hero) {
  const { seat, committed } = question(), isAsked = seat === hero.serial, owed = isAsked ? [...committed] : [];
  return [...hero.hand, ...(hero.stored ? [hero.stored] : [])].map((name, index) => {
    const isCommitted = owed.includes(name) && owed.splice(owed.indexOf(name), 1).length > 0;
    const isPicked = isAsked && picked.some((each) => each.index === index);
    const canPick = isAsked && !isCommitted && (isPicked || paidWith([...pickedNames(), name]).length > 0);
    return { name, index, isStored: index === hero.hand.length, isPicked: isPicked || isCommitted, canPick };
  });
}

export function pick({ name, index, isPicked }) {
  [narrowed, picked] = [null, isPicked ? picked.filter((each) => each.index !== index) : [...picked, { name, index }]];
  const { choices, exact } = menu();
  // Discarding is asked again and again, so one card is a whole answer.
  if (!isPicked && exact && (choices.length === 1 || exact.verb === "discard")) return choose(exact);
  redraw();
}

function pickedNames() {
  return [...question().committed, ...picked.map(({ name }) => name)];
}

function paidWith(names) {
  const count = (among, name) => among.filter((each) => each === name).length;
  return question().choices.filter(({ verb, takes }) => verb !== "focus" && names.every((name) => count(takes, name) >= count(names, name)));
}
