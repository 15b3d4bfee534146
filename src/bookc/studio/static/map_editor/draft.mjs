// The drawing of one page's map: its history, its checks and its saving. It is kept in the browser until it is saved.

import { request, studio } from "../server.mjs";
import { dropPartedBorders, freeLetter, reletter } from "./edits.mjs";

const CHECK_AFTER_MS = 400;
const MOST_UNDONE = 200;

const alike = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Draft {
  /** `saved` is the file's map as the drawing began from it, and `conflict` is the file's if that has changed since. */
  saved = null; drawing = null; conflict = null;
  /** Why the map can't be opened, and what the last check gave: its `problems`, or a `refusal`. */
  trouble = null; verdict = null;
  past = []; future = [];
  #timer; #checks = 0; #isStored = false; #group = null; #turn = Promise.resolve();

  constructor(page, onChange) {
    Object.assign(this, { page, onChange, key: `bookc-studio-map ${studio.state.path} ${page}` });
    Object.assign(this, JSON.parse(localStorage.getItem(this.key)));
    this.#isStored = this.isChanged;
  }

  get isChanged() {
    return !alike(this.drawing, this.saved?.drawing ?? null);
  }

  ask(name, body) {
    return request(`map/${name}`, { page: this.page, ...body });
  }

  newLetter(drawing) {
    return freeLetter(drawing, this.saved.drawing, ...this.past, ...this.future);
  }

  /** Changes in a row with the same `group`, such as the letters of a title, are undone together. */
  change(edit, group = null) {
    const drawing = structuredClone(this.drawing), result = edit(drawing);
    if (alike(drawing, this.drawing)) return result;
    dropPartedBorders(drawing, this.drawing, this.saved.own_borders);
    if (!group || group !== this.#group) this.past = [...this.past, this.drawing].slice(-MOST_UNDONE);
    this.future = [];
    this.#show(drawing);
    this.#group = group;
    return result;
  }

  undo() {
    if (this.past.length) this.future.push(this.drawing), this.#show(this.past.pop());
  }

  redo() {
    if (this.future.length) this.past.push(this.drawing), this.#show(this.future.pop());
  }

  /** Reads the file again, and follows it unless that would lose a change. */
  refresh() {
    return this.#inTurn(async () => {
      try {
        const now = await this.ask("open"), isSame = now.revision === this.saved?.revision;
        [this.trouble, this.conflict] = [null, null];
        if (isSame) this.saved = now;
        else if (this.isChanged && !alike(now.drawing, this.drawing)) this.conflict = now;
        else return this.#take(now);
        this.#show(this.drawing);
      } catch (error) {
        this.trouble = error.message;
        this.onChange();
      }
    });
  }

  save() {
    return this.#inTurn(async () => {
      const { drawing } = this;
      this.saved = await this.ask("save", { revision: this.saved.revision, drawing }).catch((error) => {
        if (error.status === 409) this.refresh();
        throw error;
      });
      this.#show(this.drawing === drawing ? this.saved.drawing : this.drawing);
    });
  }

  undoSave() {
    return this.#inTurn(async () => this.#take(await this.ask("undo")));
  }

  takeTheFiles() {
    this.#take(this.conflict);
  }

  keepTheDrawing() {
    this.#rebase(this.conflict);
    return this.save();
  }

  /** The drawing that it replaces is one Undo away. */
  #take(saved) {
    this.#rebase(saved);
    if (this.drawing && !alike(this.drawing, saved.drawing)) [this.past, this.future] = [[...this.past, this.drawing], []];
    this.#show(saved.drawing);
  }

  #rebase(saved) {
    const relettered = (drawing) => {
      const copy = structuredClone(drawing);
      reletter(copy, this.saved.drawing, saved.drawing);
      return copy;
    };
    if (this.drawing) [this.drawing, this.past, this.future] = [relettered(this.drawing), this.past.map(relettered), this.future.map(relettered)];
    [this.saved, this.conflict] = [saved, null];
  }

  /** So that news of a save is never taken for someone else's edit. */
  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  #show(drawing) {
    [this.drawing, this.#group] = [drawing, null];
    this.verdict &&= { ...this.verdict, stale: true };
    const number = ++this.#checks;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(number), CHECK_AFTER_MS);
    this.onChange();
    if (this.isChanged) localStorage.setItem(this.key, JSON.stringify({ saved: this.saved, drawing }));
    // What is stored may be another tab's drawing.
    else if (this.#isStored) localStorage.removeItem(this.key);
    this.#isStored = this.isChanged;
  }

  /** In turn too, so that checks don't pile up behind a slow one. */
  #check(number) {
    this.#inTurn(async () => {
      if (number !== this.#checks || this.conflict || !this.drawing.spaces.length) return;
      const verdict = await this.ask("check", { revision: this.saved.revision, drawing: this.drawing }).catch((error) => ({ refusal: error.message }));
      if (number !== this.#checks) return;
      this.verdict = verdict;
      this.onChange("verdict");
    });
  }
}
