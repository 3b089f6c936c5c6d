"""Running users' SPARQL: read-only, and without calling out unless asked to."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import pyoxigraph as ox

from kg.draft import Snapshot
from kg.errors import OntokeelError

Results = ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples

_SERVICE = re.compile("(servic)e", re.I)
_VERBATIM = r"""(\"\"\"|'''|"|')(?:\\.|(?!\1).)*\1|(?<![\w)])<[^<>\s]*>|#[^\n]*"""
_TOKEN = re.compile(
    _VERBATIM + r"|[(){}]|(?<![\w?$:])(?P<keyword>construct|where)(?![\w:])", re.I | re.S
)
_NAME = re.compile(
    _VERBATIM + r"|(?P<declares>\bprefix\s+)?(?<![\w?$:-])(?P<prefix>[^\W\d_][\w-]*+|):"
    r"(?P<local>\w[\w-]*(?:\.[\w-]+)*|)",
    re.I | re.S,
)
_ANY_PLACE = "{ ?term ?p ?o } UNION { ?s ?term ?o } UNION { ?s ?p ?term }"
_IS_USED = f"ASK {{ {_ANY_PLACE} UNION {{ GRAPH ?g {{ {_ANY_PLACE} }} }} }}"
_NO_PLACE = re.compile(r"(?:\s|#[^\n]*+)*+select\b", re.I)
_SHORT_CONSTRUCT = re.compile(r"\bconstruct\s+where\s*\{$", re.I)
_UPDATE = re.compile(r"(?:^|[\s>;}])(?:insert|delete|load|clear|drop|create|copy|move|add)\s", re.I)


def run_query(
    store: Snapshot,
    query: str,
    prefixes: Mapping[str, str],
    bound: Mapping[str, ox.NamedNode | ox.Literal] | None = None,
    allow_service: bool = False,
    **dataset: Sequence[ox.NamedNode],
) -> Results:
    """`dataset` may give `default_graph` and `named_graphs`."""
    try:
        if not allow_service and _SERVICE.search(query):
            _refuse_service(query, prefixes)
        values: Any = {ox.Variable(name): term for name, term in (bound or {}).items()}
        return store.query(query, prefixes=dict(prefixes), substitutions=values, **dataset)
    except SyntaxError as error:
        if _UPDATE.search(query) and not re.search(r"\b(select|ask|construct)\b", query, re.I):
            raise OntokeelError(
                "This is an update, and a query never writes. Bring RDF in with `ontokeel load`."
            ) from error
        for prefix in (each for each, _ in _names(query) if each not in prefixes):
            raise OntokeelError(
                f"The query has the prefix {prefix}:, which is not declared. "
                f"The store declares {', '.join(sorted(prefixes))}."
            ) from error
        cause = " ".join(str(error.msg).split())
        raise OntokeelError(f"The query is not valid SPARQL: {cause[:300]}") from error
    except (OSError, RuntimeError) as error:
        raise OntokeelError(f"The query failed: {error}") from error


def unused_terms(store: Snapshot, query: str, prefixes: Mapping[str, str]) -> list[str]:
    """The query's names, under the store's prefixes, that no triple has: most often misspelt."""
    return [
        f"{prefix}:{local}"
        for prefix, local in _names(query)
        if prefix in prefixes and prefix != "xsd"
        if not run_query(store, _IS_USED, {}, {"term": ox.NamedNode(prefixes[prefix] + local)})
    ]


def with_values(query: str, bound: Mapping[ox.Variable, ox.NamedNode | ox.Literal]) -> str:
    """They open the pattern, since at the end of the query its filters would not see them."""
    names, terms = (" ".join(map(str, each)) for each in (bound, bound.values()))
    values = f"VALUES ({names}) {{ ({terms}) }}"
    depth, is_template = 0, False
    for token in _TOKEN.finditer(query):
        if token["keyword"] and not depth:
            is_template = token["keyword"].lower() == "construct"
        elif token[0] == "{" and not depth and not is_template:
            if _NO_PLACE.match(query, token.end()) or _SHORT_CONSTRUCT.search(
                query, 0, token.end()
            ):
                break
            return f"{query[: token.end()]} {values} {query[token.end() :]}"
        depth += (token[0] in ("(", "{")) - (token[0] in (")", "}"))
        is_template = is_template and (bool(depth) or token[0] != "}")
    return f"{query}\n{values}"


@cache
def query_in(package: str, name: str) -> str:
    """One of a package's own `queries`, without its comments."""
    text = files(package).joinpath(f"queries/{name}.rq").read_text(encoding="utf-8")
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith("#"))


def _names(query: str) -> list[tuple[str, str]]:
    """Each prefixed name once, unless the query declares its prefix."""
    names = [name for name in _NAME.finditer(query) if name["prefix"] is not None]
    own = {name["prefix"] for name in names if name["declares"]}
    return list(dict.fromkeys((n["prefix"], n["local"]) for n in names if n["prefix"] not in own))


def _refuse_service(query: str, prefixes: Mapping[str, str]) -> None:
    """Let the engine's own parser tell the keyword from the same letters in a name or a string.

    With those letters misspelt throughout, a query still parses unless they were the keyword.
    """
    misspelt = {_SERVICE.sub(r"\1x", name): iri for name, iri in prefixes.items()}
    try:
        ox.Store().query(_SERVICE.sub(r"\1x", query), prefixes=misspelt)
    except SyntaxError as error:
        as_graph = re.sub(r"service(\s+silent)?", "GRAPH", query, flags=re.I)
        try:
            ox.Store().query(as_graph, prefixes=dict(prefixes))
        except SyntaxError:
            raise error from None
        raise OntokeelError(
            "The query calls another server through SERVICE. Allow that with --allow-service."
        ) from None
