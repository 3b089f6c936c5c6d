"""`/sparql`, by the SPARQL 1.1 Protocol. It only reads."""

from collections.abc import Sequence
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from mimeparse import best_match

from kg.errors import OntokeelError
from ontokeel.web.querying import (
    GRAPH_TYPES,
    SOLUTION_TYPES,
    NotAcceptableError,
    Queries,
    StoppedError,
)

_FORM, _QUERY = "application/x-www-form-urlencoded", "application/sparql-query"
_DATASET = {"default_graph": "default-graph-uri", "named_graphs": "named-graph-uri"}


def protocol(queries: Queries) -> APIRouter:
    router = APIRouter(tags=["SPARQL"])

    @router.get("/sparql", operation_id="sparql_get")
    @router.post("/sparql", operation_id="sparql_post")
    async def sparql(request: Request) -> Response:
        """A query by the SPARQL 1.1 Protocol. Updates and SERVICE are refused."""
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        try:
            fields = await _fields(request, kind)
            accept = request.headers.get("accept") or "*/*"
            for_solutions, for_graph = _best(SOLUTION_TYPES, accept), _best(GRAPH_TYPES, accept)
        except ValueError as error:
            return PlainTextResponse(f"The request is not well-formed UTF-8 or HTTP: {error}", 400)
        if kind == "application/sparql-update" or "update" in dict(fields):
            return PlainTextResponse("This endpoint only reads. Updates are refused.", 403)
        if request.method == "POST" and kind not in (_FORM, _QUERY):
            return PlainTextResponse(f"Send a query as {_QUERY} or as {_FORM}.", 415)
        texts = [value for name, value in fields if name == "query"]
        if len(texts) != 1:
            return PlainTextResponse("Give one `query`. The editor is at /query.", 400)
        dataset = {own: [v for n, v in fields if n == name] for own, name in _DATASET.items()}
        dataset = dataset if any(dataset.values()) else {}
        try:
            kind, content = await run_in_threadpool(
                queries.run, texts[0], for_solutions, for_graph, dataset
            )
        except OntokeelError as error:
            statuses = {StoppedError: 503, NotAcceptableError: 406}
            return PlainTextResponse(str(error), statuses.get(type(error), 400))
        return Response(content, media_type=kind, headers={"Vary": "Accept"})

    return router


async def _fields(request: Request, kind: str) -> list[tuple[str, str]]:
    fields = parse_qsl(request.url.query, keep_blank_values=True, errors="strict")
    if request.method == "POST" and kind in (_FORM, _QUERY):
        body = (await request.body()).decode("utf-8-sig")
        fields += parse_qsl(body, True, errors="strict") if kind == _FORM else [("query", body)]
    return fields


def _best(offered: Sequence[str], accept: str) -> str | None:
    # Of equals, the library takes the last.
    return best_match(offered[::-1], accept.replace(";charset=utf-8", "")) or None
