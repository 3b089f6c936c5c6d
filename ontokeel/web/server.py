"""Starting the workbench."""

import socket
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from threading import Thread
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from kg.errors import OntokeelError
from ontokeel.graph import KnowledgeGraph
from ontokeel.web.guard import Guard, is_loopback
from ontokeel.web.pages import mount_pages
from ontokeel.web.protocol import protocol
from ontokeel.web.rest import rest
from ontokeel.web.workbench import Workbench

_SHORTEST_TOKEN = 8


def serve(
    graph: KnowledgeGraph,
    domain: str | Path | None = None,
    *,
    host: str = "127.0.0.1",
    port: int = 8080,
    token: str | None = None,
    allow_hosts: Collection[str] = (),
    query_timeout: float = 30,
    ready: Callable[[str], None] = lambda url: None,
    **extracting: Any,
) -> None:
    """Serve a store until interrupted, once in a process. `ready` is told the address.

    `extracting` has options of `extract`, for the uploads to `domain`.
    """
    token = (token or "").strip() or None
    if token is None and (allow_hosts or not is_loopback(host)):
        raise OntokeelError(
            "Other machines could then reach the workbench, so it needs a token. "
            "Set ONTOKEEL_TOKEN, or give --token."
        )
    if token is not None and len(token) < _SHORTEST_TOKEN:
        raise OntokeelError(f"The token needs {_SHORTEST_TOKEN} characters or more.")
    with _listening(host, port) as listener:
        bench = Workbench(graph, domain, extracting, query_timeout)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        app = _app(bench, lambda: ready(url))
        app.add_middleware(Guard, host=host, names=allow_hosts, token=token)
        settings = uvicorn.Config(
            app, log_level="warning", server_header=False, timeout_graceful_shutdown=2
        )
        try:
            with suppress(KeyboardInterrupt):
                uvicorn.Server(settings).run([listener])
        finally:
            bench.runs.stop()


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise OntokeelError(
            f"{host}:{port} cannot be listened on: {error}. Choose another --port or --host."
        ) from error


def _app(bench: Workbench, ready: Callable[[], None]) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        Thread(target=bench.graph.explore.search, args=[""], daemon=True).start()
        ready()
        yield

    # FastAPI's own pages of docs come from a CDN.
    app = FastAPI(
        title="ontokeel",
        version=version("ontokeel"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )

    @app.exception_handler(OntokeelError)
    async def refused(_: Request, error: OntokeelError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 400)

    app.include_router(protocol(bench.queries))
    app.include_router(rest(bench))
    mount_pages(app, bench)
    return app
