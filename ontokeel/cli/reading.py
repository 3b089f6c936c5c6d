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
from ontokeel.cli.output import one_line, print_json, print_table, say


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
        headings = ["subject", "predicate", "object", "confidence", "evidence", "reasons"]
        shown = len(headings) - (status is Status.accepted)
        rows = (
            (
                f.subject,
                f.predicate,
                f.object,
                f"{f.confidence:.2f}",
                f.evidence[0],
                " ".join(f.reasons),
            )
            for f in found
        )
        print_table(headings[:shown], (row[:shown] for row in rows))


def query(
    context: Context,
    query: Annotated[str, Argument(help="SPARQL as text, a file that holds it, or - for stdin.")],
    store: options.Store = DEFAULT_STORE,
    allow_service: Annotated[
        bool, Option("--allow-service", help="Let SERVICE call the servers that the query names.")
    ] = False,
    form: Annotated[
        AnswerForm,
        Option("--format", case_sensitive=False, help="A table for people, JSON or CSV."),
    ] = AnswerForm.table,
) -> None:
    """Run a SPARQL query. It never writes."""
    # The engine does not return to Python until it is done, so Python could not act on Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    answer = graph_at(store, context).query(_query_text(query), allow_service=allow_service)
    if form is AnswerForm.json:
        print_json(answer.content)
    elif form is AnswerForm.csv:
        sys.stdout.buffer.write(answer.to_csv().encode())
    elif answer.boolean is not None:
        print(str(answer.boolean).lower())
    else:
        print_table(answer.variables, (list(row.values()) for row in answer))


def diagnose(
    context: Context,
    alarm: Annotated[list[str], Argument(help='An alarm message, such as "F/CTL SEC 1 FAULT".')],
    store: options.Store = DEFAULT_STORE,
    scope: Annotated[
        str | None, Option(metavar="NAME", help="Look at this aircraft type only.")
    ] = None,
    form: options.Format = Form.table,
) -> None:
    """Rank the suspects for an alarm, each with its sentence."""
    diagnosis = graph_at(store, context).diagnose(" ".join(alarm), scope)
    if form is Form.json:
        print_json(diagnosis.to_json())
    elif diagnosis.entities:
        print(f"The alarm names: {one_line(', '.join(diagnosis.entities))}\n")
    if not diagnosis.entities:
        say("The alarm names no entity of the graph, so there are no suspects.")
    elif not diagnosis.suspects:
        say("No accepted fact points to a suspect.")
    elif form is Form.table:
        rows = (
            (
                rank,
                f"{each.name} ({each.scope})" if each.scope else each.name,
                each.reason,
                each.evidence[0],
            )
            for rank, each in enumerate(diagnosis.suspects, 1)
        )
        print_table(["", "suspect", "why", "evidence"], rows)


def export(
    context: Context,
    out: Annotated[Path, Argument(help="The file to write.")],
    to: Annotated[str, Option(metavar="turtle|nquads|jsonld", help="The RDF syntax.")],
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Write the graph, with its facts and evidence, as RDF."""
    graph_at(store, context).export(out, to)
    if form is Form.json:
        print_json({"path": str(out), "to": to})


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
