import shutil
import threading
import time
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from bookc.cli.serving import Server, listen
from bookc.studio.builds import Subject
from bookc.studio.desk import Desk
from bookc.studio.live import Live
from bookc.studio.plays import PlayOptions
from tests.studio.support import BOOKS, PATIENCE_SECONDS


@pytest.fixture
def copy(tmp_path):
    """Puts one of the small books in a folder of its own, and gives its file."""

    def copy(name):
        (tmp_path / name).mkdir()
        return Path(shutil.copy(BOOKS / f"{name}.book", tmp_path / name))

    return copy


class Served:
    """A studio on a free port of this machine's loopback."""

    def __init__(self, path, packs=(), seed=0, players=2, effort=0):
        self.live = Live(Desk(Subject(path, packs), PlayOptions(seed, players), proves=effort > 0), effort)
        self.server, listener = Server(self.live), listen(0)
        self.port = listener.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}"
        # Plain HTTP needs no certificates, and loading them is slow.
        self.client = httpx.Client(base_url=self.address, timeout=PATIENCE_SECONDS, trust_env=False, verify=False)
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()

    def until(self, holds):
        """The first state of which something holds, followed as the page follows it."""
        state, deadline = {"run": "", "version": 0}, time.monotonic() + PATIENCE_SECONDS
        while not (state["version"] and holds(state)):
            assert time.monotonic() < deadline, state
            state = self.client.get("/api/state", params={"run": state["run"], "version": state["version"]}).json()
        return state

    def stop(self):
        self.server.should_exit = True
        self.thread.join(PATIENCE_SECONDS)
        self.client.close()
        assert not self.thread.is_alive()


@pytest.fixture
def serve():
    started = []

    def serve(*arguments, **options):
        started.append(Served(*arguments, **options))
        return started[-1]

    yield serve
    for served in started:
        served.stop()


@pytest.fixture
def visit(browser, serve):
    """Serves a book and opens it. Any script error, broken policy or request to another server fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []

    def visit(*arguments, **options):
        page = context.new_page()
        page.studio = serve(*arguments, **options)
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(page.studio.address) or faults.append(sent.url))
        page.goto(page.studio.address)
        return page

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    yield visit
    expect.set_options(timeout=None)
    context.close()
    assert faults == []
