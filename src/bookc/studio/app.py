"""The studio's routes."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Awaitable, Callable
from html import escape
from importlib.resources import files
from importlib.resources.abc import Traversable

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from bookc.export.drawing import screen
from bookc.export.folder import read_picture
from bookc.export.graph import drawing
from bookc.runtime.errors import BookcError
from bookc.runtime.vocabulary.art import all_maps
from bookc.studio import catalog
from bookc.studio.builds import Build
from bookc.studio.commands import COMMANDS
from bookc.studio.desk import Outdated
from bookc.studio.guard import Guard
from bookc.studio.live import Live, own_fault
from bookc.studio.map_editor import pictures, requests

_Endpoint = Callable[[Request, Live], Awaitable[Response]]
_MEDIA_TYPES = {"mjs": "text/javascript", "css": "text/css", "html": "text/html"}
_OF_THE_WEB_EXPORT = ("look/base.css", "look/map.css", "look/map.mjs", "page/dom.mjs", "page/names.mjs")
_PICTURE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
"""An SVG that is opened on its own could otherwise run scripts as the studio."""


def application(live: Live) -> ASGIApp:
    def route(path: str, endpoint: _Endpoint, method: str = "GET") -> Route:
        async def answer(request: Request) -> Response:
            try:
                return await endpoint(request, live)
            except BookcError as error:
                return _json({"error": str(error)}, 409 if isinstance(error, Outdated) else 400)
            except Exception as error:
                return _json({"error": own_fault(error)}, 500)

        return Route(path, answer, methods=[method])

    routes = [
        *(route(path, _sending(file)) for path, file in _own_files().items()),
        route("/api/state", _state),
        route("/api/catalog", _catalog),
        route("/api/source", _source),
        route("/api/page", _page),
        route("/api/way", _way, "POST"),
        route("/api/{command}", _command, "POST"),
        route("/api/map/{request}", _map_request, "POST"),
        route("/picture", _picture),
        route("/map-picture", _map_picture),
        route("/ground", _ground),
        route("/graph", _graph),
    ]
    return Guard(Starlette(routes=routes, lifespan=lambda _: live.running()))


def _own_files() -> dict[str, Traversable]:
    """Each has a route of its own, so no part of a request is ever used as a path."""
    studio, web = files("bookc.studio"), files("bookc.export.web") / "static"
    return {
        "/": studio / "templates" / "studio.html",
        **{
            f"/{folder}/{file.name}": file
            for folder in ("static", "static/map_editor")
            for file in studio.joinpath(*folder.split("/")).iterdir()
            if _suffix(file) in _MEDIA_TYPES
        },
        **{f"/{name}": web.joinpath(*name.split("/")) for name in _OF_THE_WEB_EXPORT},
    }


def _suffix(file: Traversable) -> str:
    return file.name.rpartition(".")[2]


def _sending(file: Traversable) -> _Endpoint:
    async def send(request: Request, live: Live) -> Response:
        return Response(file.read_bytes(), media_type=_MEDIA_TYPES[_suffix(file)])

    return send


def _json(document: object, status: int = 200) -> Response:
    # Escaped to ASCII, as a file's name need not be valid Unicode.
    return Response(json.dumps(document, separators=(",", ":")), status, media_type="application/json")


def _number(request: Request, name: str) -> int:
    text = request.query_params.get(name, "0")
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise BookcError(f"`{name}` must be a whole number")
    return int(text)


async def _state(request: Request, live: Live) -> Response:
    return _json(await live.state_after(request.query_params.get("run", ""), _number(request, "version")))


async def _catalog(request: Request, live: Live) -> Response:
    return _json(await live.look(lambda: catalog.catalog_of(live.desk.playable)))


async def _source(request: Request, live: Live) -> Response:
    number, file, line = _number(request, "build"), request.query_params.get("file", ""), _number(request, "line")
    return _json(await live.look(lambda: catalog.source_around(live.desk.build_numbered(number), file, line)))


async def _page(request: Request, live: Live) -> Response:
    return _json(
        await live.look(lambda: catalog.source_of_page(live.desk.playable, request.query_params.get("id", "")))
    )


async def _body(request: Request) -> object:
    try:
        return await request.json()
    except (ValueError, RecursionError):
        return None


async def _way(request: Request, live: Live) -> Response:
    asked = await _body(request)
    if not isinstance(asked, dict) or not isinstance(asked.get("entry"), str):
        raise BookcError("the request's `entry` is missing, or of the wrong type")
    return _json({"result": await live.tour_the_way_to(asked["entry"]), "state": live.state})


async def _command(request: Request, live: Live) -> Response:
    command, asked = COMMANDS.get(request.path_params["command"]), await _body(request)
    if command is None or not isinstance(asked, dict):
        raise BookcError("the studio takes a JSON object, at one of: " + ", ".join(COMMANDS))
    result = await live.change(lambda: command(live.desk, asked))
    return _json({"result": result, "state": live.state})


async def _ground(request: Request, live: Live) -> Response:
    def draw(build: Build, number: int) -> Response:
        if number >= len(maps := all_maps(build.book)):
            raise BookcError("the book has no such map")
        return Response(screen.ground(maps[number]), media_type="image/svg+xml")

    return await live.look(lambda: draw(live.desk.playable, _number(request, "number")))


async def _picture(request: Request, live: Live) -> Response:
    def read(build: Build, number: int) -> Response:
        if number >= len(build.pictures):
            raise BookcError("the book has no such picture")
        media_type, data = read_picture(build.project, build.pictures[number])
        return Response(data, media_type=media_type, headers={"Content-Security-Policy": _PICTURE_POLICY})

    return await live.look(lambda: read(live.desk.playable, _number(request, "number")))


async def _map_request(request: Request, live: Live) -> Response:
    if int(request.headers.get("content-length", 0)) > requests.MOST_BYTES:
        raise BookcError(f"the request is larger than the limit of {requests.MOST_BYTES >> 20} MiB")
    answer, asked = requests.REQUESTS.get(request.path_params["request"]), await _body(request)
    if answer is None or not isinstance(asked, dict):
        raise BookcError("the map editor takes a JSON object, at one of: " + ", ".join(requests.REQUESTS))
    return _json({"result": await live.look(lambda: answer(live.maps, asked)), "state": live.state})


async def _map_picture(request: Request, live: Live) -> Response:
    page, path = (request.query_params.get(name, "") for name in ("page", "path"))
    media_type, data = await live.look(lambda: pictures.read(live.maps.folder_of(page), path))
    return Response(data, media_type=media_type, headers={"Content-Security-Policy": _PICTURE_POLICY})


async def _graph(request: Request, live: Live) -> Response:
    """The book may override this page's template, so it is kept in a sandbox that runs only bookc's own script."""
    digest = b64encode(hashlib.sha256(drawing.script().encode()).digest()).decode()
    policy = (
        f"sandbox allow-scripts; default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; frame-ancestors 'self'; base-uri 'none'; form-action 'none'"
    )
    try:
        page = await live.look(lambda: drawing.as_html(live.desk.playable.project, live.desk.playable.report))
    except BookcError as error:
        page = f'<!doctype html><meta name="color-scheme" content="light dark"><p>{escape(str(error))}</p>'
    return Response(
        page.encode("utf-8", "replace"), media_type="text/html", headers={"Content-Security-Policy": policy}
    )
