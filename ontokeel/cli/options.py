"""The options that several commands share."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

from kg.places import Place, Server, is_url

if TYPE_CHECKING:
    from ontokeel.graph import KnowledgeGraph


class Form(StrEnum):
    table = "table"
    json = "json"


Format = Annotated[
    Form, Option("--format", case_sensitive=False, help="A table for people, or JSON.")
]
Store = Annotated[
    str, Option(metavar="FOLDER|URL", help="The store's folder, or its SPARQL server.")
]
Domain = Annotated[str, Option(metavar="NAME|FILE", help="A bundled domain, or an OWL file.")]
OptionalDomain = Annotated[
    str | None, Option("--domain", metavar="NAME|FILE", help="A bundled domain, or an OWL file.")
]
Strict = Annotated[bool, Option("--strict", help="Exit 1 on warnings too.")]
Extractor = Annotated[
    str,
    Option(metavar="hybrid|rules", help="The network joined with the rules, or the rules alone."),
]
Lang = Annotated[
    str | None, Option(metavar="en|zh", help="The text's language. By default its script tells.")
]
TextColumn = Annotated[
    list[str] | None,
    Option(metavar="HEADING", help="The column of a table that holds the text; may be repeated."),
]
Model = Annotated[
    Path | None, Option(metavar="FOLDER", help="A trained model, in place of the bundled one.")
]
Encoder = Annotated[
    str | None,
    Option(
        metavar="FOLDER",
        help="A copy of the model's pretrained encoder, for use without the network.",
    ),
]
Shapes = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="More SHACL shapes; may be repeated. The store remembers them."),
]
ForgetShapes = Annotated[bool, Option("--forget-shapes", help="Drop the shapes of earlier runs.")]
ReportFolder = Annotated[Path, Option(metavar="FOLDER", help="Where the report's five files go.")]
MinConfidence = Annotated[
    float | None,
    Option(metavar="SHARE", help="Quarantine facts below this. By default, the model's own."),
]
MaxQuarantined = Annotated[
    float,
    Option(metavar="SHARE", help="Exit 1 when more than this share of the facts break a shape."),
]
Baseline = Annotated[
    Path | None,
    Option(metavar="REPORT", help="An earlier report: what it lists does not fail the run."),
]
Prune = Annotated[
    bool, Option("--prune", help="Take out the documents that are gone from the folders.")
]

_SERVER = "ontokeel.server"
_SERVER_OPTIONS: dict[str, tuple[Any, Any]] = {
    "query_path": (
        Annotated[str, Option(metavar="PATH", help="Where under --store URL queries go.")],
        Server.query_path,
    ),
    "update_path": (
        Annotated[str, Option(metavar="PATH", help="Where under --store URL updates go.")],
        Server.update_path,
    ),
    "store_timeout": (
        Annotated[
            float, Option(metavar="SECONDS", min=0.1, max=1e6, help="How long to wait for it.")
        ],
        Server.timeout,
    ),
}

DEFAULT_STORE = "ontokeel-store"
DEFAULT_REPORT = Path("ontokeel-report")


def place_of(store: str, context: Context) -> Place:
    return Server(store, **context.meta.get(_SERVER, {})) if is_url(store) else store


def with_server_options(command: Callable[..., None]) -> Callable[..., None]:
    """Whatever takes `--store` also takes the options of a server."""
    signature = inspect.signature(command)
    if "store" not in signature.parameters:
        return command

    @wraps(command)
    def extended(context: Context, **given: Any) -> None:
        own = {name: given.pop(name) for name in _SERVER_OPTIONS}
        context.meta[_SERVER] = {name.removeprefix("store_"): own[name] for name in own}
        command(context, **given)

    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
        for name, (kind, default) in _SERVER_OPTIONS.items()
    ]
    whole = signature.replace(parameters=[*signature.parameters.values(), *added])
    vars(extended)["__signature__"] = whole
    return extended


def graph_at(store: str, context: Context) -> "KnowledgeGraph":
    from ontokeel.graph import KnowledgeGraph

    return KnowledgeGraph(place_of(store, context), root=context.obj.root)
