"""The command that starts the workbench."""

from typing import Annotated

from typer import Context, Option

from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_STORE, graph_at
from ontokeel.cli.output import say
from ontokeel.cli.writing import assignment

_FROM_SETTINGS = ("scope", "lang", "pdf_reader", "date_order", "text_column", "shapes", "baseline")


def serve(
    context: Context,
    store: options.Store = DEFAULT_STORE,
    domain: options.OptionalDomain = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8080,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but this machine's own needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="ONTOKEEL_TOKEN", help="What every visitor must give.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name by which the server is reached.")
    ] = None,
    query_timeout: Annotated[
        float, Option(metavar="SECONDS", min=0.1, max=86400, help="When SPARQL is stopped.")
    ] = 30,
    extractor: Annotated[
        str | None,
        Option(metavar="hybrid|rules", help="By default the rules if there is no model."),
    ] = None,
    model: options.Model = None,
    encoder: options.Encoder = None,
    min_confidence: options.MinConfidence = None,
) -> None:
    """Start the web workbench, its REST API and /sparql."""
    from ontokeel.web import server

    graph, settings = graph_at(store, context), context.obj.defaults
    if not graph.store.exists():
        say(f"{graph.store}: starting a new, empty store.")
    given = {key: settings.get(key) for key in (*_FROM_SETTINGS, "max_quarantined")}
    given |= {"extractor": extractor, "model": model, "encoder": encoder}
    given |= {"min_confidence": min_confidence}
    given |= {"columns": dict(map(assignment, settings.get("column", ()))) or None}
    server.serve(
        graph,
        domain,
        host=host,
        port=port,
        token=token,
        allow_hosts=allow_host or (),
        query_timeout=query_timeout,
        ready=lambda url: print(f"The workbench is at {url} (Ctrl-C stops it).", flush=True),
        **{name: value for name, value in given.items() if value is not None},
    )
