// Shows a map on the desk: large where there is room, yet never so tall that it hides the sheets.

import { drawMap } from "../look/map.mjs";
import { studio } from "./server.mjs";

const SHARE_OF_THE_HEIGHT = 0.48;

/** As `drawMap`, with the book's drawing of it. Call `fitMaps` once it is in the document. */
export function deskMap(map, options) {
  const { pages, kit, build } = studio.book;
  // A table's view of a map has no id, but its spaces are one page's.
  const known = map.drawing ? map : pages.find((page) => page.map?.spaces.some(({ id }) => id === map.spaces[0].id))?.map;
  if (!known) return null;
  const art = known.art !== null && `/picture?number=${known.art}&saved=${studio.state.pictures}&build=${build}`;
  const drawing = { ...known.drawing, art, ground: `/ground?number=${known.number}&build=${build}` };
  const figure = drawMap(map, { ...options, drawing, kit, tallest: innerHeight * SHARE_OF_THE_HEIGHT });
  figure.style.setProperty("--columns", Math.min(9, (4 * drawing.width) / drawing.height));
  return figure;
}

export function fitMaps(within) {
  for (const figure of within.querySelectorAll("figure.map")) figure.fit();
}
