// Small helpers for building the page. Strings become text nodes, so a writer's text is never read as HTML.

/** `h("p.aside.warn", {onclick}, ...children)`. Attributes that are false or absent, and such children, are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split("."), element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return refill(element, children);
}

const isPresent = (value) => value !== false && value !== null && value !== undefined;

export function refill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => isPresent(child) && child !== ""));
  return element;
}

export function button(classes, words, onclick, attributes = {}) {
  return h(`button${classes}`, { type: "button", onclick, ...attributes }, words);
}

/** Opens a modal dialog, and returns it. Closing it returns the focus to where it was. */
export function openDialog(title, ...contents) {
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove(), onmousedown: (event) => event.target === dialog && dialog.close() },
    h("header", h("h2", title), button(".button.quiet", "Close", () => dialog.close())),
    h("div.contents", contents),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function section(heading, ...contents) {
  return h("section", h("h3.label", heading), contents);
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
