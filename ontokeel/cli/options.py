"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

if TYPE_CHECKING:
    from ontokeel.graph import KnowledgeGraph


class Form(StrEnum):
    table = "table"
    json = "json"


Format = Annotated[
    Form, Option("--format", case_sensitive=False, help="A table for people, or JSON.")
]
Store = Annotated[str, Option(metavar="FOLDER", help="The store's folder.")]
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

DEFAULT_STORE = "ontokeel-store"
DEFAULT_REPORT = Path("ontokeel-report")


def graph_at(store: str, context: Context) -> "KnowledgeGraph":
    from ontokeel.graph import KnowledgeGraph

    return KnowledgeGraph(store, root=context.obj.root)
