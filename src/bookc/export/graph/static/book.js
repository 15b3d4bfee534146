// The data block, with its indexes resolved, and searching it.

const book = JSON.parse(document.getElementById("data").textContent);
const isEnding = (node) => ["win", "loss", "end"].includes(node.kind);
const isDeed = (node) => node.kind === "action" || node.kind === "trigger";
const pages = book.nodes.filter((node) => node.kind === "page");

book.start = book.nodes[book.start];
book.nodes.forEach((node, index) => Object.assign(node, { index, members: [], into: [], outOf: [] }));
for (const node of book.nodes) {
  node.page = book.nodes[node.page] ?? null;
  node.page?.members.push(node);
  node.problems = node.problems.map((index) => book.problems[index]);
  for (const problem of node.problems) problem.node ??= node;
}
book.edges = book.edges.map(([source, target, verb, label, outerLabel, dead, locks]) => {
  const edge = { source: book.nodes[source], target: book.nodes[target], verb, label, outerLabel, dead, locks };
  edge.source.outOf.push(edge);
  edge.target.into.push(edge);
  return edge;
});

/** By `page` id, or by the id of an `entry` or any other `node`. */
function lookUp({ page, entry, node }) {
  const id = entry ?? node;
  return book.nodes.find((each) => each.kind !== "page" && each.id === id) ?? pages.find((each) => each.id === page);
}

const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').toLowerCase();
const proseOf = (node) => node.passages.map(([, runs]) => runs.map(([text]) => text).join("")).join(" ");

/** Nodes that hold every word: first those that are named so. */
function search(query) {
  const words = folded(query).split(/\s+/).filter(Boolean), whole = words.join(" ");
  const scored = book.nodes.map((node) => {
    const notes = [...node.marks.map((mark) => book.markWords[mark]), ...node.problems.map(({ code }) => code)];
    node.names ??= [folded(node.title), isDeed(node) || isEnding(node) ? "" : folded(node.id)];
    node.text ??= folded([...node.names, node.source, proseOf(node), ...notes].join("\n"));
    const named = words.every((word) => node.names.some((name) => name.includes(word)));
    const holds = words.length > 0 && words.every((word) => node.text.includes(word));
    return [node, holds ? 1 + node.text.includes(whole) + 2 * named + 4 * node.names.includes(whole) : 0];
  });
  return scored.filter(([, score]) => score).sort((a, b) => b[1] - a[1]).map(([node]) => node);
}
