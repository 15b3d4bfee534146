// Sizes the shared map drawing for a desk: large where there is room, yet never so tall that it hides the sheets.

import { drawMap } from "../look/map.mjs";

const ROW_HEIGHT = 106, COLUMN_WIDTH = 62, SHARE_OF_THE_HEIGHT = 0.45;
const SMALLEST = 0.95, LARGEST = 1.3;

const mapOf = new WeakMap();

/** As `drawMap`. Call `fitMaps` once it is in the document. */
export function deskMap(map, options) {
  const figure = drawMap(map, { ...options, tallest: innerHeight * SHARE_OF_THE_HEIGHT });
  figure.style.setProperty("--columns", map.cells[0].length);
  mapOf.set(figure, map);
  return figure;
}

export function fitMaps(within) {
  for (const figure of within.querySelectorAll("figure.map")) {
    const { cells } = mapOf.get(figure), wide = figure.clientWidth / (cells[0].length * COLUMN_WIDTH);
    const tall = (innerHeight * SHARE_OF_THE_HEIGHT) / (cells.length * ROW_HEIGHT);
    figure.style.setProperty("--zoom", Math.max(SMALLEST, Math.min(LARGEST, tall, Math.max(1, wide))).toFixed(2));
    figure.fit();
  }
}

addEventListener("resize", () => fitMaps(document));
