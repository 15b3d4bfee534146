// A game together with all that has been read in it, which a save alone doesn't hold.

import { Game } from "../player/game.mjs";

export class Sitting {
  /** `{question, answer, events}` for each answer. The first is the opening, with neither question nor answer. */
  turns = [];

  /** `origin` is `{save}`, or the options of a new game. `sift(game, event)` says which events players are shown. */
  constructor(book, origin, sift, answers = []) {
    this.origin = origin;
    this.sift = sift;
    this.game = "save" in origin ? Game.resume(book, origin.save) : new Game(book, origin);
    this.#note(null, null);
    for (const answer of answers) this.answer(answer);
  }

  get answers() {
    return this.turns.slice(1).map((turn) => turn.answer);
  }

  answer(answer) {
    const { question, events } = this.game;
    this.game.answer(answer);
    // After a draw, the game tells again what led up to it.
    this.#note(question, answer, question.kind === "draw" ? events.length : 0);
  }

  undo() {
    if (!this.game.undo()) return false;
    this.turns.pop();
    if (!this.turns.length) {
      // That answer was one of the save's own, so the sitting now begins earlier.
      this.origin = { save: this.game.save() };
      this.#note(null, null);
    }
    return true;
  }

  #note(question, answer, told = 0) {
    this.turns.push({ question, answer, events: this.game.events.slice(told).filter((event) => this.sift(this.game, event)) });
  }
}
