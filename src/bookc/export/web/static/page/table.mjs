// How a board book's table stands now, as far as the story keeps it.

import { DESTINATION } from "../player/book.mjs";
import { bare } from "./names.mjs";

const LOCATION = "@location", SIDE_MISSION = "side mission";

export class Table {
  /** `narration` is what the export worded for this book. */
  constructor(narration, game) {
    this.narration = narration;
    this.book = game.book;
    this.values = game.values;
    this.page = game.book.pageById.get(game.page);
    this.notes = this.notesOn(game.page);
  }

  notesOn(page) {
    return this.narration.pages.find(({ id }) => id === page);
  }

  card(id) {
    return this.narration.cards.find((card) => card.id === id);
  }

  builtin(name) {
    return this.values.get(this.narration.builtins[name]);
  }

  /** Whether the page turns when this turn ends. */
  get isLeaving() {
    return this.book.pageOf.has(this.values.get(DESTINATION));
  }

  /** The comazone that the party is in, or the missions that it is on. */
  get cardsInForce() {
    return [this.builtin("comazone"), this.builtin("mission"), this.values.get(SIDE_MISSION)].map((id) => this.card(id)).filter(Boolean);
  }

  get goals() {
    const missions = this.cardsInForce.filter((card) => card.goal);
    return [...missions.map((card) => `Mission: ${card.title}. ${card.goal}`), ...this.notes.facts];
  }

  get rules() {
    return [...this.notes.rules, ...this.narration.rules, ...this.cardsInForce.flatMap((card) => card.standing)];
  }

  get clues() {
    return this.card(this.builtin("prime"))?.clues.filter((_, index) => this.values.get(`clue ${index + 1} revealed`)) ?? [];
  }

  /** Drawn in secret, and told only when the party first comes to it. */
  get nexus() {
    return this.values.get("in the dream") ? this.narration.cards.filter((card) => this.values.get(card.inNexus)) : [];
  }

  get campaign() {
    return this.narration.campaign.map(({ heading, target, ticks }) => ({
      heading,
      target,
      done: ticks.filter(({ flag }) => this.values.get(flag)).map(({ card }) => this.card(card)),
    }));
  }

  drawn(among, id) {
    const { drawings } = this.narration;
    return drawings && { kit: drawings.kit, drawing: drawings[among].find(([key]) => key === id)[1] };
  }

  /** The page's map, with the options of `drawMap` that bring it up to date. */
  get layout() {
    const { id, map } = this.page, revisited = this.values.get(`${id}.second visit`);
    if (!map) return null;
    const isOut = (token) => this.values.get(token) === "there" && !(revisited && this.book.variableById.get(token).values[0] === "there");
    const signs = this.notes.signs.filter(({ token }) => !token || isOut(token));
    const markersOf = (space) => [...new Set([...space.markers, ...signs.filter((sign) => sign.space === space.id).map((sign) => sign.marker)])];
    return {
      map,
      ...this.drawn("pages", id),
      markers: Object.fromEntries(map.spaces.map((space) => [space.id, markersOf(space)])),
      borders: map.borders.map(({ one, other, kind }) => ({
        one,
        other,
        kind: this.values.get(`${id}.border ${bare(one)} ${bare(other)}`) ?? kind,
      })),
    };
  }

  /** The travel maps in the same form, with the party's first. */
  get travel() {
    const here = this.values.get(LOCATION), aims = this.cardsInForce.map((card) => card.at);
    const markersOf = ({ id, markers }) => [...markers, ...(id === here ? ["party"] : []), ...(aims.includes(id) ? ["mission"] : [])];
    const holdsParty = ({ spaces }) => spaces.some(({ id }) => id === here);
    return [...this.book.board.travel].sort((one, other) => holdsParty(other) - holdsParty(one)).map((map) => ({
      map,
      ...this.drawn("travel", map.id),
      names: Object.fromEntries(map.spaces.map(({ id }) => [id, this.notesOn(id).title])),
      markers: Object.fromEntries(map.spaces.map((space) => [space.id, markersOf(space)])),
      borders: map.borders,
    }));
  }
}
