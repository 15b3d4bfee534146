// The changes that can be made to a drawing. Each alters the drawing that it is given.

import { neighbours, rounded, same, welded } from "./geometry.mjs";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZαβγδεζηθικλμνξπρστυφχψωбвгджзийклмнптфцчшщэюя"];
const PAIRS = ["borders", "sight", "touch"];

export const spaceOf = (drawing, letter) => drawing.spaces.find((space) => space.letter === letter);
export const titleOf = ({ name, title }) => title || name.replaceAll("_", " ");
export const joins = (pair, one, other) => (pair.one === one && pair.other === other) || (pair.one === other && pair.other === one);
export const borderOf = (drawing, one, other) => drawing.borders.find((border) => joins(border, one, other));

/** One that none of these drawings uses, if there is one: a saved space's letter on a new space would rename it. */
export function freeLetter(drawing, ...others) {
  const unusedIn = (drawings) => LETTERS.find((letter) => !drawings.some((each) => spaceOf(each, letter)));
  const letter = unusedIn([drawing, ...others]) ?? unusedIn([drawing, others[0]]);
  if (!letter) throw new Error("the map has no room for another space");
  return letter;
}

export function freeName(drawing, stem, own) {
  const isTaken = (name) => drawing.spaces.some((space) => space !== own && space.name.toLowerCase() === name);
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}_${number}`;
  return name;
}

export function addSpace(drawing, letter, outline, terrain = "") {
  const markers = drawing.spaces.length ? [] : ["start"];
  drawing.spaces.push({ letter, name: freeName(drawing, `space_${letter.toLowerCase()}`), title: "", markers, terrain, outline });
}

export function removeSpace(drawing, letter) {
  drawing.spaces = drawing.spaces.filter((space) => space.letter !== letter);
  for (const list of PAIRS) drawing[list] = drawing[list].filter(({ one, other }) => one !== letter && other !== letter);
}

export function setBorder(drawing, one, other, kind, one_way = false) {
  drawing.borders = drawing.borders.filter((border) => !joins(border, one, other));
  if (kind !== "open" || one_way) drawing.borders.push({ one, other, kind, one_way });
}

export function weld(drawing) {
  welded(drawing.spaces.map(({ outline }) => outline)).forEach((outline, index) => (drawing.spaces[index].outline = outline));
}

/** Neighbours that share the corner follow it, unless `only` names one space. */
export function moveCorner(drawing, from, to, only) {
  for (const space of drawing.spaces.filter(({ letter }) => !only || letter === only)) {
    space.outline = space.outline.map((point) => (same(point, from) ? to : point));
  }
}

export function removeCorner(drawing, corner) {
  weld(drawing);
  const sharing = drawing.spaces.filter(({ outline }) => outline.some((point) => same(point, corner)));
  for (const space of sharing) space.outline = space.outline.filter((point) => !same(point, corner));
  if (sharing.some(({ outline }) => outline.length < 3)) throw new Error("a space needs three corners");
}

/** `parts` has each space's new outlines, or none. A part keeps the borders and the terrain that it had. */
export function splitSpaces(drawing, parts, newLetter) {
  const before = structuredClone(drawing), origins = new Map();
  before.spaces.forEach((space, index) => {
    const [first = space.outline, ...rest] = parts[index];
    drawing.spaces[index].outline = first;
    for (const outline of rest) {
      const letter = newLetter(drawing);
      addSpace(drawing, letter, outline, space.terrain);
      origins.set(letter, space.letter);
    }
  });
  const origin = (letter) => origins.get(letter) ?? letter;
  for (const { one, other } of neighbours(drawing.spaces).filter((pair) => origins.has(pair.one) || origins.has(pair.other))) {
    const border = borderOf(before, origin(one), origin(other)), ends = border?.one === origin(one) ? [one, other] : [other, one];
    if (border) setBorder(drawing, ...ends, border.kind, border.one_way);
  }
  return [...origins.keys()];
}

/** Takes out the borders of spaces that no longer touch. A kind of the book's own needs no shared edge. */
export function dropPartedBorders(drawing, before, ownKinds) {
  const [was, now] = [before, drawing].map(({ spaces }) => neighbours(spaces));
  drawing.borders = drawing.borders.filter(({ one, other, kind }) => {
    const isIn = (pairs) => pairs.some((pair) => joins(pair, one, other));
    return isIn(now) || !isIn(was) || ownKinds.includes(kind) || isIn(drawing.touch);
  });
}

export function resize(drawing, canvas) {
  weld(drawing);
  for (const space of drawing.spaces) space.outline = space.outline.map((point) => rounded(point.map((value, axis) => (value * canvas[axis]) / drawing.canvas[axis])));
  drawing.canvas = canvas;
}

/** Fits a drawing begun on `base` to the letters of `saved`, which a text editor may have dealt out differently. */
export function reletter(drawing, base, saved) {
  const letters = new Map(), named = (name) => saved.spaces.find((space) => space.name === name);
  const give = (space, letter) => letter && !letters.has(space.letter) && ![...letters.values()].includes(letter) && letters.set(space.letter, letter);
  for (const space of drawing.spaces) give(space, named(spaceOf(base, space.letter)?.name)?.letter);
  for (const space of drawing.spaces) give(space, named(space.name)?.letter);
  for (const space of drawing.spaces) give(space, (spaceOf(base, space.letter) || !spaceOf(saved, space.letter)) && space.letter);
  for (const space of drawing.spaces) give(space, freeLetter({ spaces: [...letters.values()].map((letter) => ({ letter })) }, saved));
  for (const space of drawing.spaces) space.letter = letters.get(space.letter);
  for (const pair of PAIRS.flatMap((list) => drawing[list])) [pair.one, pair.other] = [letters.get(pair.one), letters.get(pair.other)];
}
