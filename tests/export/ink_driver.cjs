// Compiles ink with inkjs and plays it as an engine would, by its tags alone.
// Usage: node ink_driver.cjs INKJS. Each line of input is a list of jobs in JSON, and gets a line of results.

const readline = require("readline");
const { Compiler, CompilerOptions, Story } = require(`${process.argv[2]}/dist/ink-full.js`);

const squeezed = (text) => text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/\s/g, "");

function turn(story, watched) {
  const lines = [];
  while (story.canContinue) lines.push({ text: story.Continue().replace(/\n$/, ""), tags: story.currentTags });
  const choices = story.currentChoices.map(({ text, tags }) => ({ text, tags }));
  const values = Object.fromEntries(watched.map((name) => [name, story.variablesState.$(name)]));
  return { lines, choices, values, depth: story.state.callStack.depth };
}

function chooseTotal(story, total) {
  const ranges = story.currentChoices.map(({ tags }) => tags.join().match(/totals: (-?\d+)\.\.(-?\d+)/));
  story.ChooseChoiceIndex(ranges.findIndex((range) => range && +range[1] <= total && total <= +range[2]));
}

function play(story, job, moves, typing) {
  for (const [name, value] of Object.entries(job.settings)) {
    if (story.variablesState.GlobalVariableExistsWithName(name)) story.variablesState.$(name, value);
  }
  const turns = [turn(story, job.watched)];
  for (const move of moves) {
    if (job.reloads) story.state.LoadJson(story.state.ToJson());
    try {
      if ("total" in move) chooseTotal(story, move.total);
      else {
        typing.text = move.typed;
        story.ChooseChoiceIndex(move.index ?? 0);
      }
    } catch {
      break; // The turns so far show why the move wasn't on offer.
    }
    turns.push(turn(story, job.watched));
  }
  return turns;
}

function run(job) {
  const problems = [];
  let story;
  try {
    story = new Compiler(job.source, new CompilerOptions(null, [], false, (message) => problems.push(message))).Compile();
  } catch (error) {
    return { problems: [...problems, String(error)], plays: [] };
  }
  if (job.reloads) story = new Story(story.ToJson());
  story.onError = (message) => problems.push(message);
  const typing = {};
  if (job.binds) story.BindExternalFunction("riddle_matches", (answer) => squeezed(answer) === squeezed(typing.text));
  else story.allowExternalFunctionFallbacks = true;
  const plays = job.plays.map((moves, index) => {
    story.ResetState();
    story.state.storySeed = index;
    return play(story, job, moves, typing);
  });
  return { problems, plays, globalTags: story.globalTags };
}

// Python escapes U+2028 and its like, at which readline would end a line.
readline.createInterface(process.stdin).on("line", (line) => console.log(JSON.stringify(JSON.parse(line).map(run))));
