import json

import pytest
from jsonschema import Draft202012Validator

from bookc import schemas
from bookc.runtime.persistence import book_json
from scripts import generate
from tests.compiler.proof.differential import books
from tests.support import ROOT, compiled


def test_no_generated_file_is_stale():
    assert generate.main(["--check"]) == 0


def test_a_stale_file_is_reported_and_then_rewritten(tmp_path):
    assert generate.main([], tmp_path) == 0
    (tmp_path / "docs" / "diagnostics.md").write_text("old")
    assert [generate.main(arguments, tmp_path) for arguments in (["--check"], ["--check"], [], ["--check"])] == [
        1,
        1,
        0,
        0,
    ]


@pytest.mark.parametrize("path", sorted((ROOT / "schemas").glob("*.json")), ids=lambda path: path.name)
def test_each_schema_is_valid_and_closed(path):
    def closed(node):
        if "required" in node and "allOf" not in node:
            assert node["additionalProperties"] is False
        return node

    Draft202012Validator.check_schema(json.loads(path.read_bytes(), object_hook=closed))


@pytest.mark.parametrize("seed", range(6))
def test_a_compiled_book_fits_the_schema_and_round_trips(seed):
    text = book_json.dumps(compiled(books.generate(seed)))
    assert schemas.first_problem("book", json.loads(text)) is None
    assert book_json.dumps(book_json.loads(text)) == text
