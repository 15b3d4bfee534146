// Prints each line's tokens as VS Code's own tokenizer sees them: tokenize.cjs TEXTMATE ONIGURUMA GRAMMAR < text
const fs = require("node:fs");
const [textmateFolder, onigurumaFolder, grammarFile] = process.argv.slice(2);
const textmate = require(textmateFolder);
const oniguruma = require(onigurumaFolder);

async function main() {
  await oniguruma.loadWASM(fs.readFileSync(`${onigurumaFolder}/release/onig.wasm`));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(fs.readFileSync(grammarFile, "utf8")),
  });
  const grammar = await registry.loadGrammar("source.book");
  let state = textmate.INITIAL;
  const lines = fs.readFileSync(0, "utf8").split("\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => [line.slice(startIndex, endIndex).trim(), scopes.at(-1)]);
  });
  console.log(JSON.stringify(lines));
}

main();
