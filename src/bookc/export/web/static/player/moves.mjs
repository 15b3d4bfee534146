// Answers as the lines of a walkthrough.

import { reports } from "./book.mjs";
import { Interpreter } from "./interpreter.mjs";
import { Memory } from "./memory.mjs";
import { armFor, questionOf } from "./questions.mjs";
import { quoted } from "./text.mjs";

const VERBS = { choose: "choose", action: "do", riddle: "answer", roll: "roll", setup: "choose" };

/** An answer as a line of a walkthrough. */
export function moveLine({ kind, answer, question }) {
  if (kind === "test" || kind === "event") return String(answer);
  if (kind === "table") return `table ${question} is ${answer}`;
  if (kind === "draw") return `${typeof answer === "number" ? "roll" : "draw"} ${answer}`;
  return `${VERBS[kind]} ${kind === "roll" ? answer : quoted(String(answer))}`;
}

/** Whether the answer is made from names, or is a label with names in braces. */
export function holdsNames(kind, question, answer) {
  if (answer.includes("{")) return kind !== "riddle";
  return ["event", "table", "draw"].includes(kind) || (kind === "choose" && question.startsWith("@"));
}

/** Only a replay shows which page a line was on. From a line that no longer plays, the rest stay as they were. */
export function renamedMoves(renames, lines) {
  const { book } = renames, renamed = [];
  if (!book.renames || !lines.some((line) => (book.board || line.includes("{")) && renames.mentionedIn(line))) return lines;
  const story = new Interpreter(book, { page: book.pageOf.get(book.start), entry: book.entryById.get(book.start), memory: Memory.fresh(book) });
  for (const line of lines) {
    const question = questionOf(story), move = question && moveFor(renames, story, question, line);
    if (!move) break;
    renamed.push(move[0]);
    story.take(armFor(story, move[1]));
  }
  return [...renamed, ...lines.slice(renamed.length)];
}

/** Today's line, and its answer. */
function moveFor(renames, story, question, line) {
  if (question.kind === "riddle") return line.startsWith('answer "') && [line, line.slice('answer "'.length, -1).replace(/\\(.)/g, "$1")];
  const named = new Map();
  for (const [index, answer] of question.answers.entries()) {
    const kind = question.kind === "action" && reports(story.offers[index]) ? "event" : question.kind;
    const today = moveLine({ kind, answer, question: question.id });
    if (today === line) return [line, answer];
    if (holdsNames(kind, question.id, String(answer))) named.set(today.replaceAll('"', "'"), [today, answer]); // In quotes, a title would be matched whole.
  }
  return named.get(renames.text(line.replaceAll('"', "'"), named.keys(), story.page.id));
}
