"""The server: whom it answers, what it serves, and how it follows the files."""

import asyncio
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading

import httpx
import pytest
import typer.main
from typer.testing import CliRunner

from bookc.cli import serving
from bookc.cli.main import app
from bookc.cli.serving import _standing
from bookc.project import Project
from bookc.studio import live, watching
from tests.cli.test_art import WITH_ART
from tests.export.web import PNG
from tests.studio.support import PATIENCE_SECONDS, edit, paragraphs
from tests.support import ROOT


def playable(state):
    return state["scene"] is not None


def test_it_answers_only_its_own_page(copy, serve):
    studio = serve(copy("cellar"))
    client, port, scene = studio.client, studio.port, studio.until(playable)["scene"]
    move = {"scene": scene["number"], "answers": ["Go down"]}
    refused = [
        {"Host": f"books.example:{port}"},
        {"Host": f"localhost.books.example:{port}"},
        {"Host": f"127.0.0.1:{port}@books.example"},
        {"Origin": "http://books.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]
    for headers in refused:
        assert client.get("/api/state", headers=headers).status_code == 403, headers
        assert client.post("/api/answer", json=move, headers=headers).status_code == 403, headers
    assert client.get("/", headers=refused[0]).status_code == 403
    assert client.post("/api/keep", content="{}", headers={"Content-Type": "text/plain"}).status_code == 403
    assert studio.until(playable)["scene"] == scene
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/answer", json=move, headers=own).json()["state"]["scene"]["page"] == "cellar"


def test_every_reply_has_a_policy_that_allows_no_inline_script_and_no_other_site(copy, serve):
    studio = serve(copy("cellar"))
    studio.until(playable)
    for path in ("/", "/static/main.mjs", "/api/catalog", "/graph", "/nowhere"):
        policy = studio.client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and not re.search(r"script-src[^;]*unsafe|http|\*", policy), path
    assert studio.client.get("/graph").headers["content-security-policy"].startswith("sandbox allow-scripts;")


def test_it_serves_nothing_from_outside_the_book(copy, serve, tmp_path):
    book = copy("cellar")
    (tmp_path / "private.png").write_bytes(PNG + b"private")
    (book.parent / "link.png").symlink_to(tmp_path / "private.png")
    (book.parent / "own.png").write_bytes(PNG + b"own")
    (book.parent / "notes.txt").write_text("private")
    (book.parent / "drawn.svg").write_text("<svg><script>alert(1)</script></svg>")
    names = ["own.png", "drawn.svg", "../private.png", "link.png", tmp_path / "private.png", "notes.txt"]
    edit(book, "    gain key\n", "    gain key\n" + "".join(f'    picture "{name}" "A view"\n' for name in names))
    studio = serve(book.parent)
    studio.until(playable)
    own, drawn, *others = (studio.client.get("/picture", params={"number": n}) for n in range(len(names) + 1))
    assert (own.content, own.headers["content-type"]) == (PNG + b"own", "image/png")
    assert drawn.headers["content-security-policy"].startswith("sandbox;")
    others += [studio.client.get("/api/source", params={"file": name}) for name in ("notes.txt", "../private.png")]
    assert [reply.status_code for reply in others] == [400] * 7
    paths = ("/own.png", "/static/%2e%2e/app.py", "/static/..%2fapp.py", "/look/%2e%2e/player/game.mjs", "/static/")
    assert {studio.client.get(path).status_code for path in paths} == {404}


def test_it_serves_the_art_of_maps_and_cards_and_sees_it_change(serve, tmp_path):
    (tmp_path / "story.book").write_text(WITH_ART)
    (tmp_path / "hall.png").write_bytes(PNG + b"hall")
    (tmp_path / "rope.png").write_bytes(PNG + b"rope")
    (tmp_path / "world.png").write_bytes(PNG + b"world")
    studio = serve(tmp_path)
    before = studio.until(playable)["pictures"]
    served = [studio.client.get("/picture", params={"number": n}).content.removeprefix(PNG) for n in range(3)]
    assert served == [b"hall", b"world", b"rope"]
    (tmp_path / "hall.png").write_bytes(PNG + b"repainted")
    studio.until(lambda state: state["pictures"] != before)


def test_a_bad_request_gets_a_reason(copy, serve):
    studio = serve(copy("cellar"))
    number = studio.until(playable)["scene"]["number"]
    bad = [
        ("answer", {"scene": number, "answers": [{"an": "object"}]}, "the answers on offer"),
        ("answer", {"scene": number}, "`answers` is missing"),
        ("rewind", {"scene": number, "kept": -1}, "no such move"),
        ("start", {"values": {"candles": [1]}}, "from 0 to 3"),
        ("start", {"start": "celar"}, "no entry `celar`"),
        ("start", [], "a JSON object"),
        ("bot", {"scene": number}, "only by the full rules"),
        ("walkthrough", {"key": "x", "made": 0}, "no longer has"),
        ("dance", {}, "one of: start"),
    ]
    for command, body, reason in bad:
        reply = studio.client.post(f"/api/{command}", json=body)
        assert (reply.status_code, reason in reply.json()["error"]) == (400, True), reply.text
    assert "whole number" in studio.client.get("/picture", params={"number": "-1"}).json()["error"]


def test_it_follows_a_save_by_renaming_a_new_file_and_a_pack(copy, serve):
    book, pack = copy("garden"), copy("potting")
    studio = serve(book.parent, [pack])
    studio.until(playable)
    draft = book.with_name("garden.tmp")
    draft.write_text(book.read_text().replace("Fetch the Twine", "Fetch the String"))
    draft.replace(book)
    studio.until(lambda state: state["good"] == 2)
    (book.parent / "more").mkdir()
    (book.parent / "more" / "extra.book").write_text("flag spare\n")
    studio.until(lambda state: any("spare" in each["message"] for each in state["checks"]["problems"]))
    edit(pack, "extend page shed", "extend page shid")
    state = studio.until(lambda state: state["good"] != state["latest"])
    assert state["checks"]["problems"][0]["excerpts"][0]["at"]["file"] == "../potting/potting.book"


def test_a_folder_may_vanish_and_come_back(copy, serve):
    book = copy("cellar")
    text, studio = book.read_text(), serve(book.parent)
    number = studio.until(playable)["scene"]["number"]
    shutil.rmtree(book.parent)
    assert str(book.parent) in studio.until(lambda state: "no such file" in (state["trouble"] or ""))["trouble"]
    assert studio.client.post("/api/answer", json={"scene": number, "answers": ["Go down"]}).status_code == 200
    book.parent.mkdir()
    for word in ("warm", "damp"):
        book.write_text(text.replace("cold", word))
        state = studio.until(lambda state, word=word: f"It is {word} down here." in paragraphs(state["scene"]))
        assert state["trouble"] is None


def test_with_no_watch_to_be_had_the_files_are_read_again_and_again(copy, serve, monkeypatch):
    def exhausted(*folders, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watching, "watch", exhausted)
    book = copy("cellar")
    studio = serve(book)
    studio.until(playable)
    edit(book, "Dust lies", "Soot lies")
    assert paragraphs(studio.until(lambda state: state["good"] == 2)["scene"])[0].startswith("Soot lies")


def test_a_picture_that_is_saved_is_fetched_again_with_no_new_build(copy, serve):
    book = copy("cellar")
    edit(book, "    gain key\n", '    gain key\n    picture "hall.png" "The hall"\n')
    studio = serve(book.parent)
    before = studio.until(playable)
    (book.parent / "hall.png").write_bytes(PNG)
    assert studio.until(lambda state: state["pictures"] != before["pictures"])["scene"] == before["scene"]


def test_a_save_is_played_before_its_proof_and_stops_the_one_before(copy, serve, monkeypatch):
    begun, stopped = threading.Semaphore(0), []

    async def endless(project, effort):
        begun.release()
        try:
            await asyncio.Event().wait()
        finally:
            stopped.append(project)

    monkeypatch.setattr(live, "prove", endless)
    book = copy("cellar")
    studio = serve(book, effort=1)
    assert begun.acquire(timeout=PATIENCE_SECONDS)
    edit(book, "Dust lies", "Soot lies")
    state = studio.until(
        lambda state: paragraphs(state["scene"])[:1] == ["Soot lies on everything. You have 2 candles."]
    )
    assert state["checks"]["proof"] == "running" and begun.acquire(timeout=PATIENCE_SECONDS)
    assert "Dust lies" in stopped[0].texts[book.as_posix()]


def test_a_fault_of_bookcs_own_does_not_end_the_watch(copy, serve, monkeypatch):
    book = copy("cellar")
    studio = serve(book)
    studio.until(playable)
    with monkeypatch.context() as patched:
        patched.setattr(Project, "recheck", lambda project, checker: 1 / 0)
        edit(book, "Dust lies", "Soot lies")
        assert "ZeroDivisionError" in studio.until(lambda state: state["trouble"])["trouble"]
    edit(book, "Soot lies", "Snow lies")
    assert studio.until(lambda state: paragraphs(state["scene"])[0].startswith("Snow"))["trouble"] is None


def test_it_listens_on_loopback_and_passes_over_a_busy_port(monkeypatch):
    with serving.listen(0) as busy:
        monkeypatch.setattr(serving, "_USUAL_PORTS", [busy.getsockname()[1]])
        with serving.listen(None) as free:
            assert free.getsockname()[0] == "127.0.0.1" and free.getsockname() != busy.getsockname()


def test_a_wrong_call_is_refused_with_its_reason(copy, tmp_path):
    book = str(copy("cellar"))
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        for arguments, reason in [
            ([book, "--port", str(port)], f"can't listen on port {port}: another program is using it"),
            ([str(tmp_path / "nowhere")], "no such file"),
            ([str(copy("potting"))], "is a pack, not a book"),
            ([book, "--quick", "--effort", "2"], "use one or the other"),
        ]:
            result = CliRunner().invoke(app, ["serve", "--no-open", *arguments], catch_exceptions=False)
            assert (result.exit_code, reason in result.output) == (2, True), result.output


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
def test_a_book_that_is_broken_from_the_start_is_served_and_ctrl_c_ends_it_quietly(copy):
    book = copy("cellar")
    edit(book, "gain key", "gain kye")
    command = [sys.executable, "-m", "bookc", "serve", "--port", "0", "--no-open"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=book.parent, start_new_session=True, **pipes) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            assert "1 error. Nothing can be played yet." in process.stdout.readline()
            edit(book, "gain kye", "gain key")
            with httpx.Client(base_url=address, timeout=PATIENCE_SECONDS, trust_env=False) as client:
                state = client.get("/api/state").json()
                while not state["scene"]:
                    state = client.get("/api/state", params={"run": state["run"], "version": state["version"]}).json()
                # As a terminal does, this interrupts the proof's process too, while a page is waiting for news.
                with socket.create_connection(("127.0.0.1", client.base_url.port)) as waiting:
                    path = f"/api/state?run={state['run']}&version={state['version']}"
                    waiting.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
                    client.get("/api/catalog")
                    os.killpg(process.pid, signal.SIGINT)
                    _, errors = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            process.kill()
    assert (process.returncode, errors) == (0, "")


def test_the_manual_names_every_option():
    manual = (ROOT / "docs" / "studio.md").read_text(encoding="utf-8")
    parameters = typer.main.get_command(app).commands["serve"].params
    options = [option for parameter in parameters for option in parameter.opts if option.startswith("-")]
    assert options and [option for option in options if f"`{option}" not in manual] == []


def test_the_terminal_never_calls_an_undecided_book_free_of_problems():
    checks = {"proof": "partial", "errors": 0, "warnings": 0, "untried": 0, "walkthroughs": [], "undecided": [{}]}
    state = {"trouble": None, "good": 1, "latest": 1, "checks": checks}
    assert _standing(state) == ("Questions left undecided. The proof is partial.", "red")
