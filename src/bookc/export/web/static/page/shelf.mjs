// What the browser keeps between visits. It may refuse, or be full, and play must go on regardless.

import { fold } from "../player/text.mjs";

const MOST_SET_ASIDE = 8;
const SETTINGS = "bookc settings";

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const isRecord = (value) => typeof value?.save === "string";

export function readSettings() {
  return { theme: "auto", size: 100, shortcuts: true, ...read(SETTINGS) };
}

export function writeSettings(settings) {
  write(SETTINGS, settings);
}

/** One book's games. Each is a record with a `save`; the methods that write say whether they could. */
export class Shelf {
  constructor(title) {
    this.key = `bookc game ${fold(title)}`;
    this.earlierKey = `bookc earlier ${fold(title)}`;
  }

  get current() {
    return [read(this.key)].find(isRecord);
  }

  /** Newest first. */
  get earlier() {
    return [read(this.earlierKey)].flat().filter(isRecord);
  }

  keep(record) {
    return write(this.key, record);
  }

  setAside(record) {
    return write(this.earlierKey, [record, ...this.earlier.filter(({ save }) => save !== record.save)].slice(0, MOST_SET_ASIDE));
  }

  /** Calls back when another tab has made a move, which this one would otherwise overwrite. */
  watch(changed) {
    addEventListener("storage", ({ key, newValue }) => key === this.key && newValue && changed());
  }
}
