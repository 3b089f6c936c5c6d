"""What every request must pass, pages, API and websocket alike."""

import hashlib
import hmac
import socket
from base64 import b64decode
from collections.abc import Collection
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontokeel.pages import render_page

LARGEST_UPLOAD = 200 * 2**20
_LARGEST_OTHER = 2**20
_COOKIE = "ontokeel-session"
_HEADERS = {
    # Vue compiles its templates in the browser. Nothing may come from, or go to, another site.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'self'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, host: str, names: Collection[str], token: str | None) -> None:
        """`host` is the address listened on, and `names` are further ones for this server."""
        self._app, self._token, self._is_open = app, token, not is_loopback(host)
        own = [host, socket.gethostname()] if self._is_open else []
        self._names = {name.lower() for name in (*own, *names)}
        self._session = hmac.new((token or "").encode(), b"session", hashlib.sha256).hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        connection = HTTPConnection(scope)
        largest = LARGEST_UPLOAD + 2**16 if _is_upload(connection) else _LARGEST_OTHER
        answer = self._foreign(connection) or _too_large(connection, largest)
        answer = answer or await self._login(connection, _limited(receive, _LARGEST_OTHER))
        if answer is None:
            await self._app(scope, _limited(receive, largest), with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await answer(scope, receive, with_headers)

    def _foreign(self, connection: HTTPConnection) -> Response | None:
        """Another site can reach this machine through a visitor's browser, or through its DNS."""
        headers = connection.headers
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_own(host):
            return PlainTextResponse("This host name is not allowed. See --allow-host.", 403)
        is_visit = (
            headers.get("sec-fetch-dest") == "document" and connection.scope["path"] != "/sparql"
        )
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_visit
        if is_foreign or (origin is not None and origin.lower().partition("://")[2] != host):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        return None

    def _is_own(self, host: str) -> bool:
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            if "@" not in host and (is_loopback(name) or name in self._names):
                return True
            # No other site can have a bare address for its name.
            return self._is_open and bool(ip_address(name))
        return False

    async def _login(self, connection: HTTPConnection, receive: Receive) -> Response | None:
        if self._token is None or _same(connection.cookies.get(_COOKIE, ""), self._session):
            return None
        if _same(_credential(connection), self._token):
            return None
        is_attempt = (
            connection.scope.get("method") == "POST" and connection.scope["path"] == "/login"
        )
        if is_attempt:
            with suppress(HTTPException):
                form = await Request(connection.scope, receive).form(max_files=0)
                if _same(str(form.get("token", "")).strip(), self._token):
                    welcome = RedirectResponse("/", 303)
                    is_secure = connection.url.scheme == "https"
                    welcome.set_cookie(_COOKIE, self._session, httponly=True, secure=is_secure)
                    return welcome
        if "text/html" in connection.headers.get("accept", ""):
            page = render_page(__package__, "login.html.j2", failed=is_attempt)
            return HTMLResponse(page, 401)
        refusal = "Give the token as `Authorization: Bearer TOKEN`, or as a basic login's password."
        return PlainTextResponse(refusal, 401, {"WWW-Authenticate": 'Basic realm="ontokeel"'})


def _credential(connection: HTTPConnection) -> str:
    scheme, _, value = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(value).decode().partition(":")[2]
    return value.strip()


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


def _is_upload(connection: HTTPConnection) -> bool:
    path: str = connection.scope["path"]
    return path == "/api/documents" or (path.startswith("/_nicegui/client/") and "/upload/" in path)


def _too_large(connection: HTTPConnection, largest: int) -> Response | None:
    length = connection.headers.get("content-length", "")
    is_over = length.isdecimal() and int(length) > largest
    return PlainTextResponse(_limit_in_words(largest), 413) if is_over else None


def _limited(receive: Receive, largest: int) -> Receive:
    """For a body that comes in chunks, and names no length."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        if (size := size + len(message.get("body", b""))) > largest:
            raise HTTPException(413, _limit_in_words(largest))
        return message

    return counted


def _limit_in_words(largest: int) -> str:
    return f"The request is larger than {largest // 2**20} MiB."
