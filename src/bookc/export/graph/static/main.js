// What is open, selected and found, and the controls and messages that change it.

const byId = (id) => document.getElementById(id);
const surface = byId("graph"), panel = byId("panel"), searchBox = byId("search");
const open = new Set(pages.length === 1 && !book.closed ? pages : []);
let scene, links, selected, here, found = [], cameFrom, reporting;

const camera = new Camera(surface, byId("world"), byId("minimap"), () => {
  showWordsIn(camera);
  clearTimeout(reporting);
  reporting = setTimeout(() => {
    tell({ type: "view", view: { open: [...open].map((page) => page.id), x: camera.x, y: camera.y, scale: camera.scale } });
  }, 150);
});

function tell(message) {
  if (parent !== window) parent.postMessage({ source: "bookc-graph", ...message }, "*");
}

function redraw() {
  scene = stage(open);
  links = paint(byId("world"), scene);
  camera.survey(scene);
  showWordsIn(camera);
  decorate();
}

function decorate(lit = selected ? [...edgesOf(selected, "into"), ...edgesOf(selected, "outOf")] : []) {
  const edges = new Set(lit), matches = new Set(found.map(scene.itemOf));
  for (const item of scene.items.values()) {
    const { classList } = item.element;
    classList.toggle("selected", Boolean(selected) && item === scene.itemOf(selected));
    classList.toggle("here", Boolean(here) && item === scene.itemOf(here));
    classList.toggle("match", matches.has(item));
  }
  for (const { element, edges: own } of links) {
    // Links share trunks, so a lit one must be on top.
    if (element.classList.toggle("lit", own.some((edge) => edges.has(edge)))) element.parentNode.append(element);
  }
  surface.classList.toggle("searching", found.length > 0);
}

function showInPanel(contents) {
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren(html("div", contents));
  panel.scrollTop = 0;
  if (hadFocus) panel.focus();
}

function refreshPanel() {
  const query = searchBox.value.trim();
  const back = query && selected && html("button.button.quiet.back", "‹ Matches");
  showInPanel(selected ? [back, details(selected, open.has(selected))] : query ? results(query, found) : overview());
}

/** With `reveal`, opens its page and brings it into sight. A selection that the embedder asked for is `quiet`. */
function select(node, { reveal = false, quiet = false } = {}) {
  selected = node;
  cameFrom = null;
  if (node?.page && reveal && !open.has(node.page) && !isEnding(node)) {
    open.add(node.page);
    redraw();
  } else decorate();
  if (node && reveal) camera.reveal(scene.itemOf(node).box);
  refreshPanel();
  byId("announcer").textContent = node ? [fullName(node), ...node.marks.map((mark) => book.markWords[mark])].join(", ") : "";
  if (quiet) return;
  if (parent === window) {
    const name = node && (node.kind === "page" || node.kind === "entry" ? node.kind : "node");
    history.replaceState(null, "", `#${node ? new URLSearchParams({ [name]: node.id }) : ""}`);
  }
  if (node) tell({ type: "picked", kind: node.kind, id: node.id, page: (node.kind === "page" ? node : node.page)?.id ?? null, at: node.at });
}

/** The page's corner stays where it was, and then as much of it as can be is brought into sight. */
function toggle(page) {
  const was = scene.items.get(page).box;
  if (!open.delete(page)) open.add(page);
  redraw();
  const { box } = scene.items.get(page), { scale } = camera;
  camera.pan((was.x - box.x) * scale, (was.y - box.y) * scale);
  const fitting = Math.min((camera.width - 2 * MARGIN) / box.w, (camera.height - 2 * MARGIN) / box.h);
  if (fitting >= scale) camera.reveal(box);
  else if (fitting >= READABLE) camera.center(box.x + box.w / 2, box.y + box.h / 2, fitting);
  else camera.reveal(scene.items.get(page).level.items[0].box);
  select(page);
}

function openOnly(wanted) {
  open.clear();
  for (const page of wanted) open.add(page);
  redraw();
  camera.begin(scene.itemOf(selected ?? book.start).box);
  refreshPanel();
}

/** Right and left follow a link out and in. Up and down go through the others that could have been followed. */
function step(key) {
  const shown = (node) => scene.itemOf(node).node;
  const beyond = (node, side) => {
    const ends = edgesOf(node, side).map((edge) => shown(side === "outOf" ? edge.target : edge.source));
    const inside = open.has(node) && side === "outOf" ? scene.items.get(node).level.items.slice(0, 1).map((item) => item.node) : null;
    const own = node.kind === "page" && side === "outOf" && !inside ? node.members.filter(isEnding) : [];
    return inside ?? [...new Set([...ends, ...own])].filter((end) => end !== node).sort((a, b) => scene.itemOf(a).box.y - scene.itemOf(b).box.y);
  };
  const from = shown(selected), side = { ArrowRight: "outOf", ArrowLeft: "into" }[key];
  const column = () => scene.top.columns[scene.itemOf(from).rank].map((cell) => cell.node).filter(Boolean);
  const choices = side ? beyond(from, side) : (cameFrom ?? (from.page && open.has(from.page) ? from.page.members : column()));
  const next = side ? choices[0] : choices.at((choices.indexOf(from) + (key === "ArrowDown" ? 1 : -1)) % choices.length);
  if (!next) return;
  select(next, { reveal: true });
  cameFrom = choices;
}

function selectAfter(nodes, by) {
  const at = nodes.indexOf(selected);
  if (nodes.length) select(nodes.at(at < 0 ? Math.min(by, 0) : (at + by) % nodes.length), { reveal: true });
}

function clearSearch() {
  searchBox.value = "";
  found = [];
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  camera.survey(scene);
}

const drawnAt = ({ target }) => drawnFor.get(target.closest(".node, .link")) ?? {};
let toggledByClick = false;

surface.addEventListener("click", (event) => {
  const { node, link } = drawnAt(event), onKnob = Boolean(event.target.closest(".knob"));
  // The first click of a double one may have moved what is under the second.
  if (event.detail > 1) return event.detail === 2 && !toggledByClick && node?.kind === "page" && toggle(node);
  toggledByClick = onKnob;
  if (onKnob) return toggle(node);
  select(node);
  if (link) {
    decorate(link.edges);
    showInPanel(linkDetails(link));
  }
});

panel.addEventListener("click", ({ target }) => {
  const named = target.closest("[data-node]");
  if (named) select(book.nodes[named.dataset.node], { reveal: true });
  else if (target.closest(".toggle")) toggle(selected);
  else if (target.closest(".back")) select(null);
});

searchBox.addEventListener("input", () => {
  found = search(searchBox.value);
  select(null, { quiet: true });
  byId("announcer").textContent = searchBox.value.trim() && `${found.length} found`;
});
searchBox.addEventListener("keydown", (event) => event.key === "Enter" && selectAfter(found, event.shiftKey ? -1 : 1));

const CONTROLS = {
  summary: () => (clearSearch(), select(null)),
  "open-all": () => openOnly(pages),
  "close-all": () => openOnly([]),
  "zoom-in": () => camera.zoom(1.4),
  "zoom-out": () => camera.zoom(1 / 1.4),
  fit: () => camera.fit(),
  theme: () => {
    const { theme } = document.documentElement.dataset;
    setTheme((theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches) ? "light" : "dark");
  },
};
for (const id in CONTROLS) byId(id).addEventListener("click", CONTROLS[id]);

const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }, PAN_STEP = 90;
const SHORTCUTS = {
  "/": () => (searchBox.focus(), searchBox.select()),
  "+": CONTROLS["zoom-in"],
  "=": CONTROLS["zoom-in"],
  "-": CONTROLS["zoom-out"],
  0: CONTROLS.fit,
  n: () => selectAfter([...new Set(book.problems.map((problem) => problem.node).filter(Boolean))], 1),
  Escape: () => (CONTROLS.summary(), surface.focus()),
};

addEventListener("keydown", (event) => {
  const { key, target } = event, onGraph = target === surface || target === document.body;
  if (event.ctrlKey || event.metaKey || event.altKey || (target === searchBox && key !== "Escape")) return;
  const page = selected?.kind === "page" ? selected : selected?.page;
  const shortcut = SHORTCUTS[key.length === 1 ? key.toLowerCase() : key];
  if (shortcut) shortcut();
  else if (!onGraph) return;
  else if (key in PANS && selected && !event.shiftKey) step(key);
  else if (key in PANS) camera.pan(...PANS[key].map((sign) => sign * PAN_STEP));
  else if (key === "Enter" && page) toggle(page);
  else if (key === "Home" || (key === "Enter" && !selected)) select(scene.itemOf(book.start).node, { reveal: true });
  else return;
  event.preventDefault();
});

const REQUESTS = new Map(Object.entries({
  select: (request) => select(lookUp(request), { reveal: true, quiet: true }),
  highlight(request) {
    here = lookUp(request);
    decorate();
    if (here) camera.reveal(scene.itemOf(here).box);
  },
  theme: ({ theme }) => setTheme(theme),
  bare: () => document.body.classList.add("bare"),
  view({ view }) {
    openOnly(pages.filter((page) => view?.open?.includes(page.id)));
    if ([view?.x, view?.y, view?.scale].every(Number.isFinite) && view.scale > 0) camera.moveTo(view.x, view.y, view.scale);
  },
}));
addEventListener("message", ({ source, data }) => source === parent && REQUESTS.get(data?.type)?.(data));

function followHash() {
  const node = lookUp(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  if (node) select(node, { reveal: true, quiet: true });
}
addEventListener("hashchange", followHash);

openOnly([...open]);
followHash();
tell({ type: "ready" });
