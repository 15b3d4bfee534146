// A question's answers, in the words, order and groups in which they are offered.

import { BETWEEN_GAMES } from "../player/book.mjs";
import { capitalized, spoken, titleOf } from "./names.mjs";

const TURN_END = "turn end";
const FRAME_ASKS = new Map([
  ["@players", "How many are playing?"],
  ["@mission", "Choose the main mission."],
  ["@mission side", "Choose a side mission."],
  ["@travel", "Where does the party go?"],
  ["@nexus", "Which comazone do you enter?"],
  ["@totem", "Which totem?"],
  ["@losing", "The colony can't go on."],
]);
const GROUPS = ["Actions", "On the map", "Events", "When the rules say so"];

export function headingOf(question, page) {
  const { kind, id, prompt } = question;
  if (kind === "test") return `Test ${prompt}`;
  if (kind === "roll") return `Roll ${prompt}`;
  if (kind === "draw") return `Secret draw: ${spoken(id)}`;
  if (kind !== "action") return prompt || (FRAME_ASKS.get(id) ?? "");
  return BETWEEN_GAMES.includes(page) ? "The campaign goes on." : question.reports.includes(true) ? "What happens?" : "";
}

export function wordsOf(question, answer) {
  const { kind, answers, happenings } = question;
  // The table's answer is a name, or a title, which `spoken` would cut at a full stop.
  if (kind === "test" || kind === "table") return capitalized(/^@?[\p{L}\p{M}\p{N}_]+$/u.test(answer) ? spoken(String(answer)) : String(answer));
  return happenings[answers.indexOf(answer)] ?? String(answer);
}

/** Each is `{answer, words}`, and may have an `aside`, a `group`, a `letter` for its key, and the `space` that it concerns. */
export function choicesOf(game, table) {
  const { question, values } = game;
  if (!question || question.kind === "roll" || typeof question.answers[0] === "number") return [];
  const choices = question.answers.map((answer, index) => {
    const cost = question.costs[index];
    const aside = cost && `costs ${cost.amount} ${titleOf(game.book.variableById.get(cost.variable))} (you have ${values.get(cost.variable)})`;
    return { answer, words: wordsOf(question, answer), aside, ...(table && atTheTable(question, index, table, game.asWritten(answer))) };
  });
  const rank = ({ group, answer }) => 2 * GROUPS.indexOf(group) + (group !== undefined && answer === TURN_END);
  return choices.sort((one, other) => rank(one) - rank(other));
}

function atTheTable(question, index, table, answer) {
  const labelled = (list) => list.find(({ label }) => label === answer);
  if (question.id === "@travel") return { space: labelled(table.narration.journeys)?.space };
  // Cards that share a title are told apart by their ids.
  const named = (wanted) => table.narration.cards.find(({ kind, title, id }) => kind === wanted && [title, `${title} (${id})`].includes(answer));
  if (question.id === "@nexus") return { space: named("comazone")?.id };
  if (question.id.startsWith("@mission")) {
    const card = named("mission");
    return card && { space: card.at, aside: [card.errand && `${capitalized(card.errand)}.`, card.goal].filter(Boolean).join(" ") };
  }
  if (question.kind !== "action" || BETWEEN_GAMES.includes(table.page.id)) return {};
  const offer = labelled(table.notes.offers);
  const group = GROUPS[question.last_resorts[index] ? 3 : !question.reports[index] ? 0 : offer.ofThePage ? 1 : 2];
  // It is reported more than anything else, and its number keeps changing.
  if (answer === TURN_END) return { group, letter: "E", ...(table.isLeaving && { aside: "turns the page", urgent: true }) };
  return { group, space: offer?.space };
}
