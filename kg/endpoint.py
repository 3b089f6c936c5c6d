"""Speaking the SPARQL 1.1 Protocol to a server, and never taking a part of an answer for all."""

import os
from collections.abc import Sequence
from string import punctuation
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

import pyoxigraph as ox
import urllib3

from kg.errors import OntokeelError
from kg.places import Server
from kg.sparql import Results

_ACCEPT = "application/sparql-results+json, application/n-triples, text/turtle;q=0.9"
_CUT_SHORT = ("X-SPARQL-MaxRows", "X-SQL-State")
"""The headers by which Virtuoso tells of a limit on rows or on time."""
_RETRIES = urllib3.Retry(
    3,
    redirect=False,
    allowed_methods=None,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=0.25,
    respect_retry_after_header=False,
    raise_on_status=False,
)
_DIGITS = "0 1 2 3 4 5 6 7 8 9"
_LOGIN = "Set ONTOKEEL_STORE_USER and ONTOKEEL_STORE_PASSWORD, or ONTOKEEL_STORE_TOKEN."


class Endpoint:
    def __init__(self, server: Server) -> None:
        self.server = server
        try:
            url = urlsplit(server.url)
            is_valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or url.query or url.fragment:
            raise OntokeelError(
                "--store is no folder and no base URL of a server, such as http://localhost:7878."
            )
        self._base = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"
        self._pool = urllib3.PoolManager(maxsize=16, headers=_login(url.username, url.password))
        self._uncapped = 0
        """How many rows the server has been seen to give in one answer."""

    def __str__(self) -> str:
        return self._base

    def select(self, query: str) -> list[Any]:
        results: Any = self.query(query)
        return list(results)

    def query(self, query: str, dataset: Sequence[tuple[str, str]] = ()) -> Results:
        """`dataset` has the protocol's `default-graph-uri` and `named-graph-uri`."""
        response = self._asked(query, dataset)
        self._check_uncapped(self._rows_in(response))
        return self._parsed(response)

    def update(self, request: str, seconds: float = 0) -> None:
        """It is sent again if the server is busy, so doing it twice must do no harm."""
        # After a time-out the server may still be at work on it.
        retries = _RETRIES.new(read=False)
        self._post(self.server.update_path, request, "application/sparql-update", retries, seconds)

    def _asked(self, query: str, dataset: Sequence[tuple[str, str]] = ()) -> Any:
        body, kind = urlencode([("query", query), *dataset]), "application/x-www-form-urlencoded"
        response = self._post(self.server.query_path, body, kind, _RETRIES.new(read=1))
        if response.status == 206 or any(map(response.headers.get, _CUT_SHORT)):
            raise self._cut_short("it says that a limit was reached")
        return response

    def _post(self, path: str, body: str, kind: str, retries: Any, seconds: float = 0) -> Any:
        url, wait = f"{self}/{path.strip('/')}".rstrip("/"), self.server.timeout + seconds
        try:
            response = self._pool.request(
                "POST",
                url,
                body=body.encode(),
                headers={**self._pool.headers, "Content-Type": kind, "Accept": _ACCEPT},
                timeout=urllib3.Timeout(connect=min(wait, 5), read=wait),
                retries=retries,
                redirect=False,
            )
        except urllib3.exceptions.HTTPError as error:
            raise OntokeelError(f"{self}: {_trouble(error, wait)}") from error
        if response.status in (401, 403):
            raise OntokeelError(
                f"{url}: the server refused the login ({response.status}). {_LOGIN}"
            )
        if response.status >= 300:
            said = " ".join(response.data[:300].decode(errors="replace").split())
            paths = " Give its paths with --query-path and --update-path."
            raise OntokeelError(
                f"{url}: the server answered {response.status} {response.reason}: {said}"
                f"{paths if response.status in (404, 405) else ''}"
            )
        return response

    def _rows_in(self, response: Any) -> int:
        try:
            results = self._parsed(response)
            return 0 if isinstance(results, ox.QueryBoolean) else sum(1 for _ in results)
        except SyntaxError as error:
            raise self._cut_short(f"it is not whole SPARQL results ({error.msg})") from error

    def _parsed(self, response: Any) -> Results:
        kind = response.headers.get("Content-Type", "").partition(";")[0].strip()
        if "json" in kind or "sparql-results" in kind:
            form = ox.QueryResultsFormat.XML if "xml" in kind else ox.QueryResultsFormat.JSON
            return ox.parse_query_results(response.data, form)
        graph = ox.Store()
        graph.load(response.data, ox.RdfFormat.TURTLE)
        return graph.query("CONSTRUCT WHERE { ?s ?p ?o }")

    def _check_uncapped(self, rows: int) -> None:
        """Servers cap their answers in silence. So ask for more rows than came, of no data."""
        if not rows or rows < self._uncapped:
            return
        wanted = max(rows + 1, 1000)
        digits = " ".join(f"VALUES ?d{n} {{ {_DIGITS} }}" for n in range(len(str(wanted))))
        given = self._rows_in(self._asked(f"SELECT ?d0 {{ {digits} }} LIMIT {wanted}"))
        self._uncapped = max(self._uncapped, given)
        if given <= rows:
            raise self._cut_short(f"the server gives at most {given:,} rows. Raise its limit")

    def _cut_short(self, how: str) -> OntokeelError:
        return OntokeelError(f"{self}: the answer was cut short: {how}.")


def _login(user: str | None, password: str | None) -> dict[str, str]:
    if token := os.environ.get("ONTOKEEL_STORE_TOKEN", "").split():
        # A long one may have been wrapped over lines.
        return {"Authorization": f"Bearer {quote(''.join(token), safe=punctuation)}"}
    user = unquote(user or "") or os.environ.get("ONTOKEEL_STORE_USER")
    password = unquote(password or "") or os.environ.get("ONTOKEEL_STORE_PASSWORD", "")
    login = f"{user}:{password}" if user else None
    return urllib3.make_headers(basic_auth=login, basic_auth_encoding="utf-8")


def _trouble(error: Exception, seconds: float) -> str:
    cause = getattr(error, "reason", None) or error
    if isinstance(cause, urllib3.exceptions.ConnectTimeoutError):
        return "the server cannot be reached. Is it running, and is the address right?"
    if isinstance(cause, urllib3.exceptions.TimeoutError):
        return f"the server gave no answer in {seconds:g} s. Allow longer with --store-timeout."
    if isinstance(cause, urllib3.exceptions.ProtocolError):
        return "the connection broke, and the server's answer was cut short."
    return f"the server cannot be reached: {cause}"
