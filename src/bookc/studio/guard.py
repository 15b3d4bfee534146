"""Lets only the studio's own page use it. Any site that the writer has open can send requests to this machine."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, as a tunnel may change it. The name is what a site that rebinds its own to this address can't forge.
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        reason = _refusal(scope) if scope["type"] == "http" else None
        await (PlainTextResponse(reason, 403) if reason else self.app)(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    hosts = headers.getlist("host")
    if len(hosts) != 1 or not _OWN_HOST.fullmatch(hosts[0]):
        return "The studio answers only to localhost and 127.0.0.1."
    is_foreign = any(origin.lower() != f"http://{hosts[0].lower()}" for origin in headers.getlist("origin"))
    # A link to the front page does no harm.
    is_fetched = headers.get("sec-fetch-site") in ("cross-site", "same-site") and scope["path"] != "/"
    if is_foreign or is_fetched:
        return "The studio answers only to its own page."
    # No form can send this type, and no other site's script can without asking first.
    if scope["method"] == "POST" and headers.get("content-type", "").partition(";")[0] != "application/json":
        return "The studio takes only JSON."
    return None
