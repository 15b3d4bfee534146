// The writer's own lines.

import { button, h, openDialog } from "../page/dom.mjs";
import { get, request } from "./server.mjs";
import { toast } from "./toast.mjs";

export function sourceLink(at, words = `${at.file}:${at.line}`) {
  return button(".link.source-link", words, () => openSource(at), { title: `Show ${at.file}:${at.line}`, "aria-haspopup": "dialog" });
}

export function paragraphLink({ text, page }) {
  const words = "Show this paragraph's source";
  return button(".paragraph-link", "✎", () => openSource(request("paragraph", { text, page })), { title: words, "aria-label": words, "aria-haspopup": "dialog" });
}

/** `place` may be a promise. */
export async function openSource(place) {
  let at, source;
  try {
    at = await place;
    source = await get("source", at);
  } catch ({ message }) {
    return toast(`That source can't be shown: ${message}.`, { bad: true });
  }
  const path = `${source.path}:${at.line}`, href = `vscode://file/${source.path.replace(/^\//, "").split("/").map(encodeURIComponent).join("/")}:${at.line}`;
  const copy = button(".button", "Copy path", () => navigator.clipboard.writeText(path).then(() => (copy.textContent = "Copied")), { title: path });
  const dialog = openDialog(`${at.file}:${at.line}`, drawLines(source, (number) => ({ current: number === at.line })));
  dialog.classList.add("wide");
  dialog.querySelector("h2").after(h("div.row", copy, h("a.button", { href }, "Open in VS Code")));
  dialog.querySelector(".current")?.scrollIntoView({ block: "center" });
}

/** `about(number, text)` may say that a line is `current`, give columns to `mark`, and put something `beside` or `under` it. */
export function drawLines({ first, lines }, about) {
  return h("div.source", lines.map((text, index) => {
    const { current, mark, beside, under } = about(first + index, text);
    const kind = /^\s*>/.test(text) ? ".is-prose" : /^\s*#/.test(text) ? ".is-comment" : "";
    const code = h(`code${kind}`, mark ? marked(text, ...mark) : kind ? text : withKeyword(text));
    // Indentation is structure, so a line that wraps must not seem to begin a new block.
    code.style.setProperty("--hang", `${text.match(/^\s*/)[0].replaceAll("\t", "    ").length + 2}ch`);
    return [h(`div.source-line${current ? ".current" : ""}`, h("span.number", String(first + index)), code, beside), under];
  }));
}

/** Columns count characters from 1, not UTF-16 units. */
function marked(text, column, end) {
  const characters = [...text], piece = (from, to) => characters.slice(from, to).join(""), past = Math.max(column, end - 1);
  return [piece(0, column - 1), h("mark", piece(column - 1, past) || " "), piece(past)];
}

function withKeyword(text) {
  const [, indent, keyword, rest] = text.match(/^(\s*)([a-z]*)(.*)$/s);
  return [indent, h("b", keyword), rest];
}
