"""`bookc serve`: opens a port and a browser for the studio, and says in the terminal how the book stands."""

import errno
import logging
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import uvicorn

from bookc.cli.render.terminal import Terminal
from bookc.collecting import collect_seldom
from bookc.dsl.wording import counted, listing
from bookc.files import FileError
from bookc.project import find_book
from bookc.runtime.errors import BookcError
from bookc.studio.app import application
from bookc.studio.builds import Json, Subject
from bookc.studio.desk import Desk, new_seed
from bookc.studio.live import Live
from bookc.studio.plays import PlayOptions

_LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8420, 8440)
_LAST_REQUESTS_SECONDS = 2


class ServeOptions(NamedTuple):
    port: int | None = None
    opens_a_browser: bool = True
    seed: int | None = None
    players: int | None = None
    effort: int = 1


class Server(uvicorn.Server):
    def __init__(self, live: Live) -> None:
        config = uvicorn.Config(
            application(live),
            lifespan="on",
            ws="none",
            log_level="error",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
        )
        super().__init__(config)
        self.live = live

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.live.stop()
        await super().shutdown(sockets)


def serve(path: Path, packs: Sequence[Path], options: ServeOptions) -> None:
    # A wrong path is refused now. Anything wrong inside the book is for the studio to show.
    project = find_book(path).with_packs(packs)
    subject = Subject(path.absolute(), [pack.absolute() for pack in packs])
    opening = PlayOptions(new_seed() if options.seed is None else options.seed, options.players)
    live = Live(Desk(subject, opening, proves=options.effort > 0), options.effort, _Bulletin().tell)
    logging.getLogger("watchfiles").setLevel(logging.ERROR)
    collect_seldom()
    with suppress(KeyboardInterrupt), listen(options.port) as listener:
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        Terminal().say(f"The studio for {project.name} is at {address} (Ctrl-C stops it).", "bold")
        if options.opens_a_browser and _has_a_screen():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        Server(live).run([listener])


def listen(port: int | None) -> socket.socket:
    """If all the usual ports are busy, any will do."""
    for wanted in (*_USUAL_PORTS, 0) if port is None else (port,):
        try:
            return socket.create_server((_LOOPBACK, wanted))
        except OSError as error:
            reason = "another program is using it" if error.errno == errno.EADDRINUSE else _reason(error)
    raise BookcError(f"can't listen on port {wanted}: {reason}; name another with --port, or leave that out")


def _reason(error: OSError) -> str:
    return (os.strerror(error.errno) if error.errno else str(error)).lower()


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this very terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


class _Bulletin:
    """One line each time that the book's standing is settled."""

    def __init__(self) -> None:
        self._last: tuple[object, str] | None = None

    def tell(self, state: Json) -> None:
        words, color = _standing(state)
        if words and self._last != (state.get("latest"), words):
            self._last = (state.get("latest"), words)
            # The studio is still of use once nobody reads its output.
            with suppress(FileError, SystemExit):
                Terminal().say(f"{time.strftime('%H:%M:%S')}  {words}", color)


def _standing(state: Json) -> tuple[str, str]:
    checks = state.get("checks")
    if state["trouble"] or not checks:
        return f"{state['trouble']}.", "red"
    if checks["proof"] == "running" or checks["untried"]:
        return "", ""
    failing = sum(result["failure"] is not None for result in checks["walkthroughs"])
    amounts = [(checks["errors"], "error"), (checks["warnings"], "warning"), (failing, "failing walkthrough")]
    undecided = ["questions left undecided"] if checks["undecided"] else []
    found = listing([counted(number, noun) for number, noun in amounts if number] + undecided).capitalize()
    if state["good"] != state["latest"]:
        return (
            f"{found}. {'The last good build stays playable.' if state['good'] else 'Nothing can be played yet.'}",
            "red",
        )
    color = "red" if checks["errors"] or failing or checks["undecided"] else "yellow" if found else "green"
    return f"{found or 'No problems'}. The proof is {checks['proof']}.", color
