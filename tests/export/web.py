"""Helpers for the tests of the web export."""

import json
import subprocess
from functools import cache

from bookc.export.web.page import export
from tests import tools
from tests.export.books import checked, job_of, shipped
from tests.support import ROOT

STATIC = ROOT / "src" / "bookc" / "export" / "web" / "static"
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    "0000000c49444154789c63f8cfc0000003010100c9fe92ef0000000049454e44ae426082"
)


@cache
def shipped_page(name):
    return export(job_of(*shipped(name))).content


def exported(path, suffix=".html", packs=()):
    return export(job_of(*checked(path, packs))._replace(suffix=suffix)).content


def data_in(page):
    return json.loads(page.partition('<script type="application/json" id="book">')[2].partition("</script>")[0])


def node(*arguments, stdin=""):
    # Background compiling only adds to the CPU time of so short a run.
    command = [tools.program("node"), "--single-threaded", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False, timeout=600)


def run_script(script, given=None):
    """Runs a module that may use `given` and import from `STATIC/`, and returns the JSON that it prints."""
    opening = 'import fs from "node:fs"; const given = JSON.parse(fs.readFileSync(0, "utf8"));\n'
    result = node(
        "--input-type=module", "-e", opening + script.replace("STATIC", STATIC.as_uri()), stdin=json.dumps(given)
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
