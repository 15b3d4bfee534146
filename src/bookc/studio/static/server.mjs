// The page's link to `bookc serve`, which holds the book and the play. The page keeps only what it was last told.

import { dismiss, toast } from "./toast.mjs";

const RETRY_MS = 1000;

/** `state` is the server's; `book` is the catalog of its last good build. */
export const studio = { state: null, book: null, connected: true };

let onChange, taking = Promise.resolve(), busy = false;

export async function get(path, query = {}, signal) {
  return parsed(await fetch(`/api/${path}?${new URLSearchParams(query)}`, { signal }));
}

async function parsed(response) {
  const document = await response.json();
  if (!response.ok) throw Object.assign(new Error(document.error), { status: response.status });
  return document;
}

/** Gives the command's result once the page shows it. Throws the server's reason for refusing. */
export async function request(command, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/${command}`, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("the studio isn't running");
  });
  const { result, state } = await parsed(response);
  await take(state);
  return result;
}

/** As `request`, but gives `{result}`, or shows a refusal itself. A double click makes one move. */
export async function command(name, body) {
  if (busy) return;
  document.body.ariaBusy = busy = true;
  try {
    const result = await request(name, body);
    dismiss(".bad");
    return { result };
  } catch (error) {
    toast(`That didn't work: ${error.message}.`, { bad: true });
  } finally {
    document.body.ariaBusy = busy = false;
  }
}

export function move(name, body) {
  return command(name, { scene: studio.state.scene.number, ...body });
}

/** States arrive both as news and as replies, so they are taken one at a time, and never an older after a newer. */
function take(state) {
  const taken = taking.then(async () => {
    const known = studio.state;
    if (known && known.run !== state.run) return location.reload();
    if (!state.version || state.version <= known?.version) return;
    if (state.good && state.good > (studio.book?.build ?? 0)) studio.book = indexed(await get("catalog"));
    studio.state = state;
    onChange(known);
  });
  taking = taken.catch(() => {});
  return taken;
}

function indexed(book) {
  const byId = (things) => new Map(things.map((thing) => [thing.id, thing]));
  return { ...book, cardById: byId(book.cards), pageById: byId(book.pages), variableById: byId(book.variables) };
}

/** Calls `listener(stateBefore)` at each change, for ever. */
export async function follow(listener) {
  onChange = listener;
  let asking;
  // A browser allows six connections to a server, so a hidden tab gives its own up.
  document.addEventListener("visibilitychange", () => document.hidden && asking?.abort());
  for (;;) {
    if (document.hidden && studio.state) await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
    asking = new AbortController();
    const { run = "", version = 0 } = (studio.connected && studio.state) || {};
    let state;
    try {
      state = await get("state", { run, version }, asking.signal);
    } catch {
      if (asking.signal.aborted) continue;
    }
    if (studio.connected !== Boolean(state)) {
      studio.connected = Boolean(state);
      onChange(studio.state);
    }
    const isTaken = state && (await take(state).then(() => true, reportError));
    if (!isTaken) await new Promise((later) => setTimeout(later, RETRY_MS));
  }
}
