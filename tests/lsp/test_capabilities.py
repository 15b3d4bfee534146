"""The protocol's lifecycle, and an editor that announces next to nothing."""

import json
import subprocess

import pytest
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException

from bookc.cli import MOST_EFFORT
from tests.lsp.client import Editor
from tests.support import FERRY, ROOT
from tests.tools import program

BARE = t.ClientCapabilities(workspace=t.WorkspaceClientCapabilities(apply_edit=True))
LAST_OF_THE_FIRST_KINDS = 18


def refusal(editor, method, params):
    with pytest.raises(JsonRpcException) as refused:
        editor.request(method, params)
    return refused.value.code


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    editor = Editor("--quick", capabilities=None)
    editor.open("untitled:early", "dropped")
    editor.early = refusal(editor, t.WORKSPACE_SYMBOL, t.WorkspaceSymbolParams(""))
    editor.initialize(BARE)
    editor.move_to(tmp_path_factory.mktemp("bare"))
    editor.open("ferry.book", FERRY.replace("goto counter", "goto conter", 1))
    yield editor
    editor.request(t.SHUTDOWN, None)
    assert refusal(editor, t.WORKSPACE_SYMBOL, t.WorkspaceSymbolParams("")) == -32600
    assert editor.exit() == (0, "")


def test_requests_out_of_turn_are_refused_and_notifications_dropped(editor):
    assert (editor.early, refusal(editor, t.INITIALIZE, t.InitializeParams(BARE))) == (-32002, -32600)
    assert editor.diagnostics("ferry.book")
    assert {each.uri for each in editor.published} == {editor.uri("ferry.book")}


def test_symbols_are_flat_and_of_the_first_kinds(editor):
    outline = editor.request(t.TEXT_DOCUMENT_DOCUMENT_SYMBOL, t.DocumentSymbolParams(editor.file("ferry.book")))
    (counter,) = (symbol for symbol in outline if symbol.name == "counter")
    assert counter.container_name == "chandlery"
    assert editor.under("ferry.book", counter.location.range).startswith("entry counter")
    found = editor.request(t.WORKSPACE_SYMBOL, t.WorkspaceSymbolParams(""))
    offered = editor.ask(t.TEXT_DOCUMENT_COMPLETION, "ferry.book", "set gate to |").items
    assert "shut" in {symbol.name for symbol in found} & {item.label for item in offered}
    assert max(each.kind for each in (*outline, *found, *offered)) <= LAST_OF_THE_FIRST_KINDS


def test_a_hover_is_plain_text(editor):
    told = editor.ask(t.TEXT_DOCUMENT_HOVER, "ferry.book", "counter |coins").contents
    assert told.kind == t.MarkupKind.PlainText and "counter coins" in told.value and "```" not in told.value


def test_a_fix_is_a_command_and_is_offered_only_among_quick_fixes(editor):
    (found,) = (each for each in editor.diagnostics("ferry.book") if "`conter`" in each.message)

    def offered(only):
        context = t.CodeActionContext([found], only)
        return editor.request(
            t.TEXT_DOCUMENT_CODE_ACTION, t.CodeActionParams(editor.file("ferry.book"), found.range, context)
        )

    kinds = (["source.organizeImports"], ["quickfix.other"], ["refactor", "quickfix"], [""])
    assert [len(offered(only)) for only in kinds] == [0, 0, 1, 1]
    (fix,) = offered(None)
    assert (editor.capabilities.code_action_provider, type(fix)) == (True, t.Command)
    assert fix.command in editor.capabilities.execute_command_provider.commands
    editor.request(t.WORKSPACE_EXECUTE_COMMAND, t.ExecuteCommandParams(fix.command, fix.arguments))
    editor.edit("ferry.book", editor.to_apply.pop().changes[editor.uri("ferry.book")])
    assert editor.text("ferry.book") == FERRY


STARTING = """
const Module = require("node:module"), load = Module._load, started = [];
let effort;
const workspace = {
  getConfiguration: () => ({ get: (name) => (name === "effort" ? effort : "") }),
  onDidGrantWorkspaceTrust() {},
  onDidChangeConfiguration() {},
};
class LanguageClient {
  constructor(id, name, server) { started.push(server.args.at(-1)); }
  async start() {}
  async stop() {}
}
const vscode = { workspace, window: { createOutputChannel() {} }, commands: { registerCommand() {} }, LanguageClient };
Module._load = (name, ...rest) => (name.startsWith("vscode") ? vscode : load(name, ...rest));
(async () => {
  for (effort of [0, 4, 1e9, 2.4, "much"]) await require("./extension.js").activate({ subscriptions: [] });
  console.log(JSON.stringify(started));
})();
"""


def test_the_extension_asks_for_no_effort_that_the_server_refuses():
    run = subprocess.run([program("node"), "-e", STARTING], cwd=ROOT / "editors/vscode", capture_output=True, text=True)
    assert json.loads(run.stdout) == ["--quick", "4", str(MOST_EFFORT), "2", "1"], run.stderr
