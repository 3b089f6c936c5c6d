"""The commands that read a store."""

import os
import re
import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from kg.errors import OntokeelError
from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_STORE, Form, graph_at
from ontokeel.cli.output import print_facts, print_json, print_table


class Status(StrEnum):
    accepted = "accepted"
    quarantined = "quarantined"
    rejected = "rejected"


class AnswerForm(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def facts(
    context: Context,
    status: Annotated[Status, Option(case_sensitive=False, help="Which facts.")] = Status.accepted,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """List facts with their evidence."""
    found = graph_at(store, context).facts(status.value)
    if form is Form.json:
        print_json([fact.to_json() for fact in found])
    elif not found:
        print(f"The store has no {status} facts.")
    else:
        print_facts(found)


def query(
    context: Context,
    query: Annotated[
        str | None,
        Argument(help="SPARQL as text, a file of it, - for stdin, or the name of a ready query."),
    ] = None,
    store: options.Store = DEFAULT_STORE,
    allow_service: Annotated[
        bool, Option("--allow-service", help="Let SERVICE call the servers that the query names.")
    ] = False,
    form: Annotated[
        AnswerForm,
        Option("--format", case_sensitive=False, help="A table for people, JSON or CSV."),
    ] = AnswerForm.table,
) -> None:
    """Run a SPARQL query. It never writes. With none, list the ready queries."""
    if query is None:
        ready = graph_at(store, context).ready_queries()
        if form is AnswerForm.json:
            print_json(ready)
        else:
            print_table(["name", "asks"], ready.items())
        return
    # The engine does not return to Python until it is done, so Python could not act on Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    graph, sparql = graph_at(store, context), _query_text(query)
    answer = graph.query(sparql, allow_service=allow_service)
    if not answer and (unused := graph.unused_terms(sparql)):
        print(f"ontokeel: No triple of the graph has {', '.join(unused)}.", file=sys.stderr)
    if form is AnswerForm.json:
        print_json(answer.content)
    elif form is AnswerForm.csv:
        sys.stdout.buffer.write(answer.to_csv().encode())
    elif answer.boolean is not None:
        print(str(answer.boolean).lower())
    else:
        print_table(answer.variables, (list(row.values()) for row in answer))


def _query_text(argument: str) -> str:
    if argument == "-":
        return sys.stdin.read()
    # Unlike Path.exists, this does not raise for text too long to be a file's name.
    if os.path.exists(argument):  # noqa: PTH110
        from kg.text_files import read_text

        return read_text(Path(argument))
    if not re.search(r"[{<]|^\s*describe\s", argument, re.I) and "." in argument:
        raise OntokeelError(f"{argument}: no such file, and it is no SPARQL query either.")
    return argument
