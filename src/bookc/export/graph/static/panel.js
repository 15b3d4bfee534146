// The side panel: an overview, search results, or what is selected. Its buttons name a node in `data-node`.

const MOST_LISTED = 150;
const KINDS = { table: "where actions are offered", frame: "the game's frame", win: "ending: a win", loss: "ending: a loss", end: "ending" };
const VERBS = { goto: "goto", read: "read", turn: "turn to", end: "ending", offer: "offered", rules: "by the rules" };
const KEYS = [
  ["/", "Search"], ["Enter", "Open or close a page"], ["← ↑ ↓ →", "Pan, or follow links from the selection"],
  ["+ − 0", "Zoom in, out, and to fit"], ["Home", "Go to the start"], ["N", "Go to the next problem"], ["Esc", "Select nothing"],
];

/** `html("p.faint", ...children)`. Strings become text, and what is false or empty is left out. */
function html(name, ...children) {
  const [tag, ...classes] = name.split("."), element = document.createElement(tag);
  element.className = classes.join(" ");
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const placeOf = (at) => `${at.file}:${at.line}`;
const chips = (node) => node.marks.map((mark) => html(`span.chip.${mark}`, book.markWords[mark]));
const fullName = (node) => (node.page && !isEnding(node) ? `${node.page.title} › ${node.title}` : node.title);

function pointer(node, detail, name = fullName(node)) {
  const button = html("button.pointer", html("span", name, " ", chips(node)), detail && html("small", detail));
  button.dataset.node = node.index;
  return button;
}

function section(title, things, show) {
  if (!things.length) return null;
  const list = html("ul"), more = html("button.button.quiet");
  const extend = () => {
    list.append(...things.slice(list.children.length, list.children.length + MOST_LISTED).map((each) => html("li", show(each))));
    more.textContent = `Show more (${things.length - list.children.length} left)`;
    more.hidden = list.children.length === things.length;
  };
  more.addEventListener("click", extend);
  extend();
  return html("section", html("h3.label", `${title} (${things.length})`), list, more);
}

function problemCard({ severity, code, message, at, label, related, help, witness }) {
  return html(
    `div.aside.${severity === "error" ? "bad" : "warn"}`,
    html("p", html("strong", code), `: ${message}`),
    html("p.faint", html("code", placeOf(at)), label && ` ${label}`),
    related.map((other) => html("p.faint", html("code", placeOf(other.at)), ` ${other.text}`)),
    witness?.length > 0 && html("details", html("summary", "To see it happen"), html("pre", witness.join("\n"))),
    help && html("p", help),
  );
}

function overview() {
  const count = (kind, one, many) => {
    const number = book.nodes.filter((node) => node.kind === kind && node.at).length;
    return number && `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
  };
  const counts = [["page", "page", "pages"], ["entry", "entry", "entries"], ["action", "action", "actions"], ["trigger", "trigger", "triggers"]];
  const swatch = (kind, words) => html("li", html(`span.swatch.${kind}`), words);
  return [
    html("h2", "Overview"),
    html("p.faint", counts.map((each) => count(...each)).filter(Boolean).join(", ")),
    html("p.faint", "Select anything to read it. Double-click a page to open it."),
    section("Problems", book.problems, (each) => (each.node ? pointer(each.node, `${each.code}: ${each.message}`) : problemCard(each))),
    section("Never read", book.nodes.filter((node) => node.kind === "entry" && node.marks.includes("dead")), (node) => pointer(node)),
    section("Endings", book.nodes.filter(isEnding), (node) => pointer(node, [RESULTS[node.kind], node.page?.title].filter(Boolean).join(" · "))),
    html("section", html("h3.label", "Key"), html("ul.key",
      ["page", "entry", "action", "trigger"].map((kind) => swatch(kind, kind)), swatch("frame", "game's frame"),
      swatch("win", "win"), swatch("loss", "loss"), swatch("dead", "never reached"), swatch("error", "fault"), swatch("warning", "warning"),
      swatch("line", "goto, turn to"), swatch("line.read", "read"), swatch("line.offer", "offered"), swatch("line.locks", "no way back"),
    )),
    html("details", html("summary", "Keyboard"), html("dl", KEYS.map(([key, does]) => [html("dt", html("kbd", key)), html("dd", does)]))),
  ];
}

function results(query, found) {
  const [word] = folded(query).trim().split(/\s+/);
  const excerpt = (node) => {
    const text = [proseOf(node), node.source].find((each) => folded(each).includes(word)) ?? node.caption;
    const from = Math.max(0, folded(text).indexOf(word) - 30);
    return `${from ? "…" : ""}${text.slice(from, from + 110)}${text.length > from + 110 ? "…" : ""}`;
  };
  return [html("h2", "Search"), section("Matches", found, (node) => pointer(node, excerpt(node))) ?? html("p", `Nothing holds “${query}”.`)];
}

const wayWords = (edge, label) => [VERBS[edge.verb], label, edge.dead && "never taken", edge.locks && "soft-lock"].filter(Boolean).join(" · ");

/** The edges at a node, or across a page's border. */
function edgesOf(node, side) {
  return node.members.length ? node.members.flatMap((member) => member[side]).filter((edge) => edge.source.page !== edge.target.page) : node[side];
}

function details(node, isOpen) {
  const isPage = node.kind === "page", near = (other) => (other.page && other.page === (node.page ?? node) ? other.title : fullName(other));
  const toggle = isPage && html("button.button.toggle", isOpen ? "Close this page" : "Open this page");
  const source = node.source && html("details", html("summary", "As written"), html("pre", node.source));
  if (source) source.open = !node.passages.length;
  const prose = node.passages.map(([under, runs], at) => [
    under !== (node.passages[at - 1]?.[0] ?? "") && html("p.under", under || "then"),
    html("p.prose", runs.map(([text, style]) => (style ? html(`span.${style.replaceAll(" ", ".")}`, text) : text))),
  ]);
  return [
    html("p.label", KINDS[node.kind] ?? node.kind),
    html("h2", node.title),
    node.at && html("p.faint", html("code.place", placeOf(node.at))),
    (isPage || !node.at || (isDeed(node) && !node.page?.at)) && html("p.faint", node.caption),
    html("p.row", toggle, chips(node)),
    node.page && pointer(node.page, "", `On ${node.page.title}`),
    [...new Set([node, ...node.members].flatMap((each) => each.problems))].map(problemCard),
    prose,
    source,
    section("On this page", node.members.filter((each) => each.kind !== "table"), (each) => pointer(each, each.caption, each.title)),
    section("Leads to", edgesOf(node, "outOf"), (edge) => pointer(edge.target, wayWords(edge, isPage ? edge.outerLabel : edge.label), near(edge.target))),
    section("Reached from", edgesOf(node, "into"), (edge) => pointer(edge.source, wayWords(edge, edge.label), near(edge.source))),
  ];
}

function linkDetails({ edges }) {
  const way = (edge) => [pointer(edge.source), pointer(edge.target, wayWords(edge, edge.label), `→ ${fullName(edge.target)}`)];
  return [html("h2", "Link"), section("Ways", edges, way)];
}
