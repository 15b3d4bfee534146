// Holds the game in hand, autosaves it, and sees that no game is lost when another takes its place.

import { FormatError } from "../player/errors.mjs";
import { capitalized, pageTitle } from "./names.mjs";
import { Sitting } from "./sitting.mjs";

const UNKEPT = "This browser isn't keeping your game. Before you leave, save it to a file from the menu.";

const afresh = () => ({ seed: Math.floor(Math.random() * 2 ** 32) });

export class Keeper {
  /** What players should be told, until their next move. */
  notices = [];
  /** Whether there are moves that neither the browser nor a file holds. */
  unsaved = false;
  #warned = false;
  #lastSave;

  /** With `trial`, the options of a game to try out, the shelf is left alone. */
  constructor({ book, edition }, sift, shelf, trial) {
    Object.assign(this, { book, edition, sift, trial, shelf: trial ? null : shelf });
    this.reopen();
  }

  get game() {
    return this.sitting.game;
  }

  /** A stuck game is no place to come back to; the move before it is, once the book is mended. */
  get save() {
    if (!this.game.stuck || !this.#lastSave) this.#lastSave = this.game.save();
    return this.#lastSave;
  }

  /** Takes up whatever the shelf holds. */
  reopen() {
    const record = this.shelf?.current;
    let fits = true;
    try {
      this.#take(record ? this.#sittingOf(record) : this.#newSitting(), record);
      fits = !this.notices.length;
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.#take(this.#newSitting());
      this.notices = [`Your last game can't be resumed: ${error.message}. It is kept in the menu, under Earlier games.`];
      fits = false;
    }
    // With no room for a copy, the old game must not be overwritten.
    if (!fits && !this.shelf.setAside(record)) this.shelf = null;
  }

  answer(answer) {
    this.sitting.answer(answer);
    this.notices = [];
    this.#store();
  }

  undo() {
    if (!this.sitting.undo()) return false;
    this.notices = [];
    this.#store();
    return true;
  }

  /** Begins the game of a record, or a new one. `agrees` is asked if the game in hand would be lost. */
  replace(record, agrees) {
    let sitting;
    try {
      sitting = record ? this.#sittingOf(record) : this.#newSitting();
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.notices = [`${capitalized(error.message)}. Your game is unchanged.`];
      return;
    }
    const worthKeeping = (this.game.canUndo || "save" in this.sitting.origin) && (this.game.question || this.book.board);
    const kept = worthKeeping && this.shelf?.setAside(this.#record());
    if (worthKeeping && !kept && !agrees()) return;
    this.#take(sitting, record);
    if (kept) this.notices.push("The game that you left is kept in the menu, under Earlier games.");
    this.#store();
  }

  #take(sitting, record) {
    this.sitting = sitting;
    this.#lastSave = record?.save ?? sitting.game.save();
    this.notices = sitting.turns.length > 1 ? [] : [...sitting.game.notices];
  }

  #newSitting() {
    return new Sitting(this.book, { ...afresh(), ...this.trial }, this.sift);
  }

  /** On the same edition of the book, a replay brings back what was read, and all of undo. */
  #sittingOf({ save, edition, origin, answers }) {
    try {
      const replayed = edition === this.edition && new Sitting(this.book, origin, this.sift, answers);
      if (replayed && (replayed.game.stuck || replayed.game.save() === save)) return replayed;
    } catch {
      // The save stands by itself.
    }
    return new Sitting(this.book, { save }, this.sift);
  }

  #record() {
    const { origin, answers, turns } = this.sitting;
    const opened = turns.flatMap((turn) => turn.events).findLast((event) => event.type === "page");
    const where = opened ? pageTitle(opened.page, opened.title) : "Between pages";
    return { save: this.save, edition: this.edition, origin, answers, where, when: Date.now() };
  }

  #store() {
    const record = this.#record();
    this.unsaved = !this.shelf?.keep(record) && !this.trial;
    if (this.unsaved && !this.#warned) this.notices.push(UNKEPT);
    this.#warned = this.unsaved;
  }
}
