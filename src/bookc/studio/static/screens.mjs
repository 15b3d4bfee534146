// Which screen is shown, and what on it, is kept in the address, so that Back and Reload work.

export const SCREENS = ["play", "problems", "graph", "pages", "maps"];

export function currentScreen() {
  const name = location.hash.slice(1).split("?")[0];
  return SCREENS.includes(name) ? name : "play";
}

/** Such as the `page` of `#pages?page=quay`. */
export function asked(name) {
  return new URLSearchParams(location.hash.split("?")[1]).get(name);
}

export function addressOf(screen, query) {
  return `#${screen}${query ? `?${new URLSearchParams(query)}` : ""}`;
}

export function show(screen, query) {
  location.hash = addressOf(screen, query);
}

/** Redraws, and puts the focus back on whatever has the same `data-focus`, or else on `fallback`. */
export function keepingFocus(within, redraw, fallback) {
  const focused = document.activeElement, wasWithin = within.contains(focused);
  const { focus, space } = focused?.dataset ?? {};
  redraw();
  if (!wasWithin || (focused.isConnected && !focused.disabled)) return;
  const isTwin = ({ dataset, disabled }) => !disabled && (focus ? dataset.focus === focus : space && dataset.space === space);
  ([...within.querySelectorAll("[data-focus], [data-space]")].find(isTwin) ?? fallback)?.focus({ preventScroll: true });
}
