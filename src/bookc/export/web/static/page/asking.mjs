// Draws the pending question.

import { headingOf } from "./choices.mjs";
import { button, h } from "./dom.mjs";

const MOST_NUMBER_BUTTONS = 13;

/** Any of the `keys` presses it, and the first is shown. */
export function choiceButton({ answer, words, aside, urgent }, play, keys) {
  return button(
    urgent ? ".choice.urgent" : ".choice",
    [keys && h("span.key", { "aria-hidden": "true" }, keys[0]), h("span", h("span.words", words), aside && h("small", aside))],
    // The second half of a double click would land on whatever has taken this one's place.
    (event) => event.detail > 1 || play.answer(answer),
    { "data-answer": answer, "aria-keyshortcuts": keys?.join(" ") || false },
  );
}

export function drawQuestion(play) {
  const { game, table } = play, { question } = game;
  if (!question) {
    const back = game.canUndo && button(".button", "Take back the last move", play.undo);
    return h("div.row.over", button(".button.primary", "Play again", play.restart), back);
  }
  const heading = headingOf(question, game.page);
  return [
    question.kind === "action" && table?.isLeaving && h("p.aside.warn", "The page will turn when this turn ends."),
    heading && h("h2", { id: "prompt" }, heading),
    question.kind === "riddle" ? riddle(play) : typeof question.answers[0] === "number" ? numbers(play) : list(play),
  ];
}

function list(play) {
  const { choices } = play, groups = [...new Set(choices.map(({ group }) => group))];
  const item = (choice) => {
    const number = choices.indexOf(choice) + 1;
    return h("li", choiceButton(choice, play, [number <= 9 && String(number), choice.letter].filter(Boolean)));
  };
  return groups.map((group) => {
    const inGroup = choices.filter((choice) => choice.group === group);
    const shape = groups.length > 1 ? ".grouped" : ["test", "table", "setup"].includes(play.game.question.kind) ? ".terse" : "";
    return [groups.length > 1 && h("h3.label", group), h(`ul.choices${shape}`, inGroup.map(item))];
  });
}

function form(field, submit, answered) {
  const onsubmit = (event) => {
    event.preventDefault();
    answered(field);
  };
  return h("form.row", { onsubmit }, field, submit);
}

function riddle(play) {
  const field = h("input.field", {
    required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false", placeholder: "Your answer", "data-focus": true,
    "aria-labelledby": "prompt", "aria-describedby": "latest",
  });
  return form(field, h("button.button.primary", "Answer"), ({ value }) => play.answer(value));
}

function numbers(play) {
  const { kind, answers } = play.game.question, [min, max] = [answers[0], answers.at(-1)];
  const typed = (submit, attributes) => form(
    h("input.field", { type: "number", min, max, required: true, placeholder: `${min} to ${max}`, ...attributes }),
    submit,
    ({ valueAsNumber }) => play.answer(valueAsNumber),
  );
  if (kind === "roll") {
    const roll = choiceButton({ answer: null, words: "Roll the dice", urgent: true }, play, ["1"]);
    return [h("ul.choices", h("li", roll)), typed(h("button.button", "Use my own total"), { "aria-label": "The total of your own dice" })];
  }
  if (answers.length > MOST_NUMBER_BUTTONS) {
    return typed(h("button.button.primary", "Answer"), { "data-focus": true, "aria-labelledby": "prompt", "aria-describedby": "latest" });
  }
  const item = (answer) => h("li", button(".choice", String(answer), (event) => event.detail > 1 || play.answer(answer), {
    "data-answer": answer,
    "aria-keyshortcuts": answer >= 0 && answer <= 9 && String(answer),
  }));
  return h("ul.choices.numbers", answers.map(item));
}
