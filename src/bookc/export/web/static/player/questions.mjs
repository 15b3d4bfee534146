// What each statement that waits asks, and where an answer leads. A page stands for its table.

import { reports } from "./book.mjs";
import { distinct, filled, valueTitle } from "./labels.mjs";
import { fill } from "./prose.mjs";
import { fold, squeeze } from "./text.mjs";

const EACH = "effect each";

const range = (low, high) => Array.from({ length: high - low + 1 }, (_, index) => low + index);

function question(kind, id, prompt, answers, more = {}) {
  return { type: "question", kind, id, prompt, answers, costs: [], happenings: [], reports: [], last_resorts: [], ...more };
}

/** Its answers are the labels as they were written. */
export function questionOf({ asking, offers, book, memory }) {
  if (!asking) return null;
  switch (asking.op) {
    case "test": {
      const by = asking.by ? `, by ${fill(asking.asked, memory)}` : "";
      const prompt = `${asking.opposed ? "opposed " : ""}${asking.attribute} ${memory.number(asking.difficulty)}${by}`;
      return question("test", asking.key, prompt, ["pass", "fail"]);
    }
    case "roll":
      return question("roll", asking.key, `${asking.dice}d${asking.sides}`, range(asking.dice, asking.dice * asking.sides));
    case "riddle":
      return question("riddle", asking.key, filled(asking, book, memory.values) || asking.prompt, []);
    case "ask": {
      const guess = book.variableById.get(asking.variable);
      const answers = guess.op === "counter" ? range(guess.low + 1, guess.high) : guess.values.slice(1);
      return question("table", asking.key, fill(asking.asked, memory), answers);
    }
    case "each": {
      const { value: name } = asking.over.arguments.find((argument) => argument.name === "name");
      return question("table", `another ${name}`, fill(asking.asked, memory), ["no", "yes"]);
    }
  }
  const labels = offers.map((offer) => offer.label), costs = offers.map((offer) => offer.cost);
  if (asking.op === "choose") return question(asking.kind ?? "choose", asking.key, "", labels, { costs });
  const described = book.board && {
    happenings: offers.map((offer) => (offer.event ? fill(offer.said, memory) : offer.label)),
    reports: offers.map(reports),
    last_resorts: offers.map((offer) => offer.last_resort ?? false),
  };
  return question("action", fold(asking.id), "", labels, { costs, ...described });
}

/** The question with the values in its labels, or the titles of the values that the table is asked for. */
export function asShown(asked, { asking, offers, book, memory }) {
  const guess = asked && asking.op === "ask" && book.variableById.get(asking.variable);
  if (guess?.value_titles) return { ...asked, answers: distinct(asked.answers, asked.answers.map((value) => valueTitle(guess, value))) };
  if (!["choose", "action"].includes(asked?.kind) || !offers.some((offer) => offer.parts)) return asked;
  const answers = distinct(asked.answers, offers.map((offer) => filled(offer, book, memory.values)));
  // An action's words begin with its label.
  return { ...asked, answers, happenings: asked.happenings.map((said, index) => said.replace(asked.answers[index], () => answers[index])) };
}

/** Where a legal answer leads; null if no arm is written for it. */
export function armFor({ asking, offers }, answer) {
  switch (asking.op) {
    case "test":
      return answer === "pass" ? asking.passed : asking.failed;
    case "roll":
      return asking.arms.find((arm) => arm.low <= answer && answer <= arm.high);
    case "riddle":
      return asking.answers.find((arm) => squeeze(arm.text) === squeeze(answer)) ?? asking.otherwise;
    case "ask":
      return { body: [{ op: "put", variable: asking.variable, value: answer }] };
    case "each": {
      const forget = { op: "expire", lifetime: "guess" }; // The answers so far were about someone else.
      return answer === "yes" ? { body: [forget, ...asking.arm.body, ...(asking.over.row === EACH ? [asking] : [])] } : null;
    }
    default:
      return offers.find((offer) => offer.label === answer);
  }
}
