// Ids, as players are shown them.

/** A name as its writer wrote it: without its page, its card or its pack. */
export function bare(id) {
  return id.split(/[./:]/).at(-1);
}

export function spoken(id) {
  return bare(id).replace(/^@/, "").replaceAll("_", " ");
}

/** For a space or a variable. */
export function titleOf({ id, title }) {
  return title || spoken(id);
}

export function spaceTitle(map, id) {
  return titleOf(map?.spaces.find((space) => space.id === id) ?? { id });
}

export function capitalized(text) {
  return text.replace(/^./u, (first) => first.toUpperCase());
}

export function pageTitle(id, title) {
  return title || (/^\d+$/.test(id) ? `Page ${id}` : capitalized(spoken(id)));
}
