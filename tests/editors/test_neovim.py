"""The set-up that docs/editors.md gives, in a real Neovim."""

import json
import os
import re
import subprocess
import sys

from tests.support import FERRY, ROOT
from tests.tools import program

SESSION = """
local function group(line, text)
  return vim.fn.synIDattr(vim.fn.synID(line, vim.fn.getline(line):find(text, 1, true), 1), 'name')
end
local seen = { filetype = vim.bo.filetype }
seen.groups = {
  group(1, 'A'), group(7, 'flag'), group(7, 'bell'), group(16, 'raise'), group(18, 'and'), group(19, 'High'),
}

assert(vim.wait(100000, function() return #vim.diagnostic.get(0) > 0 end), 'no diagnostics came')
local found = vim.diagnostic.get(0)[1]
seen.underlined = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true })
assert(vim.wait(100000, function() return #vim.diagnostic.get(0) == 0 end), 'the fix did not take')
vim.ui.select = function(items, options, choose) vim.schedule(function() choose(items[1], 1) end) end
vim.fn.inputlist = function() return 1 end
vim.lsp.buf.rename('pennies')
assert(vim.wait(100000, function() return vim.fn.search('pennies', 'n') > 0 end), 'the rename did not take')
assert(vim.wait(100000, function() return vim.fn.search('^renamed', 'n') > 0 end), 'the old name was not declared')
vim.lsp.buf.format({ timeout_ms = 100000 })
vim.cmd.write()
io.stdout:write(vim.json.encode(seen))
"""


def test_neovim_highlights_fixes_renames_and_formats(tmp_path):
    (setup,) = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(encoding="utf-8"), re.DOTALL)
    command = f"vim.lsp.config('bookc', {{ cmd = {{ [[{sys.executable}]], '-m', 'bookc', 'lsp', '--quick' }} }})"
    (tmp_path / "init.lua").write_text(setup.replace("/path/to/bookc", str(ROOT)) + command, encoding="utf-8")
    (tmp_path / "session.lua").write_text(SESSION, encoding="utf-8")
    book = FERRY.replace("You have {coins} coins", "You have 🪙é {coins}")
    (tmp_path / "ferry.book").write_text(
        book.replace("{coins}", "{coyns}").replace("raise tide", "raise  tide"), "utf-8"
    )

    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    arguments = [
        program("nvim"),
        "--headless",
        "-n",
        "-u",
        "init.lua",
        "ferry.book",
        "-S",
        "session.lua",
        "-c",
        "qall!",
    ]
    run = subprocess.run(arguments, cwd=tmp_path, env=os.environ | homes, capture_output=True, text=True, timeout=300)

    assert run.stdout, run.stderr
    assert json.loads(run.stdout) == {
        "filetype": "book",
        "groups": ["bookComment", "bookDeclaration", "bookName", "bookKeyword", "bookProse", "bookLabel"],
        "underlined": "coyns",
    }
    assert (tmp_path / "ferry.book").read_text(encoding="utf-8") == book.replace(
        "coins", "pennies"
    ) + "\nrenamed variable coins to pennies\n"
