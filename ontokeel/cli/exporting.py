"""The commands that take a whole graph out of a store, or a whole store back in."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_STORE, Form, graph_at
from ontokeel.cli.output import print_json


def export(
    context: Context,
    out: Annotated[str, Argument(help="A file; for neo4j-csv a folder; for neo4j a Bolt URL.")],
    to: Annotated[
        str, Option(metavar="FORM", help="turtle, nquads, jsonld, cypher, neo4j-csv or neo4j.")
    ],
    vocabulary: Annotated[
        str | None,
        Option(
            metavar="shorten|ignore|keep|map", help="How Neo4j names terms; by default shorten."
        ),
    ] = None,
    mapping: Annotated[
        Path | None, Option(metavar="FILE", help='Lines such as "fc:control" = "CONTROLS".')
    ] = None,
    database: Annotated[
        str | None, Option(metavar="NAME", envvar="NEO4J_DATABASE", help="Neo4j's database.")
    ] = None,
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="It replaces the export of this name: the store's."),
    ] = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Write the graph, with its facts and evidence, as RDF or for Neo4j."""
    counts = graph_at(store, context).export(
        out, to, vocabulary=vocabulary, mapping=mapping, database=database, name=name
    )
    if form is Form.json:
        print_json({"path": out, "to": to} | counts)
    elif counts and out != "/dev/stdout":
        print(f"Exported {counts['nodes']:,} nodes and {counts['relationships']:,} relationships.")


def backup(
    context: Context,
    out: Annotated[Path, Argument(help="The file of N-Quads to write.")],
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Write the whole store, with its decisions and ontologies, to one file."""
    graph_at(store, context).backup(out)
    if form is Form.json:
        print_json({"path": str(out)})


def restore(
    context: Context,
    file: Annotated[Path, Argument(help="A file that `backup` wrote.")],
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Make a new store, in a folder or on a server, from a backup."""
    graph = graph_at(store, context)
    graph.restore(file)
    if form is Form.json:
        print_json({"documents": len(graph.documents())})
    else:
        print(f"Restored {len(graph.documents()):,} document(s).")
