// Plays a compiled ink story at random: ink.js STORY.json CHOICES. game.py does the same with bookc.

const { readFileSync } = require("node:fs");
const { Story } = require("inkjs");

function play(story, wanted) {
  let choices = 0;
  let characters = 0;
  const began = performance.now();
  while (choices < wanted) {
    const offered = story.currentChoices.length;
    if (offered === 0) {
      story.ResetState();
      story.ContinueMaximally();
      continue;
    }
    story.ChooseChoiceIndex(Math.floor(Math.random() * offered));
    characters += story.ContinueMaximally().length;
    choices += 1;
  }
  return { choices, characters, seconds: (performance.now() - began) / 1000 };
}

const [path, wanted] = process.argv.slice(2);
const story = new Story(readFileSync(path, "utf8").replace(/^\uFEFF/, ""));
play(story, Number(wanted));
console.log(JSON.stringify(play(story, Number(wanted))));
