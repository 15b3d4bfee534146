"""The extension's grammar, run by VS Code's own tokenizer, and its manifest."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from bookc import __version__
from bookc.compiler.board.dialect import dialect_of
from editors import highlighting
from tests.lsp.shipped import HEADERS, shipped
from tests.support import ROOT
from tests.tools import node_module, program

EXTENSION = ROOT / "editors" / "vscode"
SAMPLES = {
    'page café "A # B"  # why': {"page": "storage", "café": "entity", '"A # B"': "string", "# why": "comment"},
    "    goto counter": {"goto": "keyword.control", "counter": "entity"},
    "    IF coins > 2: > if # {coins}": {
        "IF": "keyword.control",
        "2": "constant",
        "if #": "meta.prose",
        "coins": "variable",
    },
    "    > {if has key: *soft* | **loud**} \\{ end": {
        "has": "keyword",
        "*soft*": "markup.italic",
        "**loud**": "markup.bold",
        "\\{": "constant",
        "end": "meta.prose",
    },
    "    > {if never closed": {"closed": "variable"},
    "    roll 2d6": {"roll": "keyword.control", "2d6": "constant.numeric"},
    "    | a a . b": {"| a a . b": "constant.other.grid"},
    "  option “Curly” once": {"“Curly”": "string", "once": "keyword"},
    '  note "unclosed': {'"unclosed': "string"},
    '  allow dead-end "Why"': {"dead-end": "constant"},
}


def tokenized(lines):
    modules = [node_module("vscode-textmate"), node_module("vscode-oniguruma")]
    command = [
        program("node"),
        Path(__file__).with_name("tokenize.cjs"),
        *modules,
        EXTENSION / "syntaxes/book.tmLanguage.json",
    ]
    run = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8", check=True)
    return json.loads(run.stdout)


def test_the_generated_files_are_current():
    for path, text in highlighting.generated().items():
        assert path.read_text(encoding="utf-8") == text, "run `python -m editors.highlighting`"


def test_every_keyword_of_the_grammar_and_the_vocabulary_is_known():
    grammar = re.sub("//.*", "", (ROOT / "dsl/grammar.lark").read_text(encoding="utf-8"))
    assert highlighting.keywords() == set(re.findall(r'"([a-z]+)"', grammar)) | dialect_of("aftermath").keywords | {
        "story",
        "comanauts",
        "aftermath",
    }


def test_what_each_part_of_a_line_is_taken_for():
    for (line, expected), tokens in zip(SAMPLES.items(), tokenized(SAMPLES), strict=True):
        assert {text: dict(tokens).get(text, "")[: len(scope)] for text, scope in expected.items()} == expected, line


@pytest.mark.parametrize("title", HEADERS)
def test_no_prose_is_taken_for_a_command_nor_the_reverse(title):
    lines = [line for document in shipped(title).documents.values() for line in document.lines if line]
    for line, tokens in zip(lines, tokenized(lines), strict=True):
        scopes = {scope.partition(".")[0] if "prose" not in scope else "prose" for _, scope in tokens}
        if line.lstrip()[0] == ">" and "{" not in line:
            assert scopes <= {"punctuation", "prose", "markup", "constant"}, line
        elif ": >" not in line and line.lstrip()[0] != ">":
            assert "prose" not in scopes and scopes != {"source"}, line


def test_the_manifest_has_bookcs_version_and_names_files_that_exist():
    manifest = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    assert manifest["version"] == __version__
    (language,), (grammar,) = manifest["contributes"]["languages"], manifest["contributes"]["grammars"]
    assert (EXTENSION / manifest["main"]).is_file()
    assert json.loads((EXTENSION / language["configuration"]).read_text(encoding="utf-8"))["comments"] == {
        "lineComment": "#"
    }
    assert json.loads((EXTENSION / grammar["path"]).read_text(encoding="utf-8"))["scopeName"] == grammar["scopeName"]
