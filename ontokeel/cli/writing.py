"""The commands that change a store."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from kg.errors import OntokeelError
from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_REPORT, DEFAULT_STORE, Form, graph_at
from ontokeel.cli.output import (
    MOST_SHOWN,
    one_line,
    print_findings,
    print_json,
    print_table,
    progress_bar,
    say,
)

if TYPE_CHECKING:
    from ontokeel.reports.report import Report


def extract(
    context: Context,
    paths: Annotated[
        list[Path], Argument(help="Documents, tables of records, or folders of them.")
    ],
    domain: options.Domain,
    store: options.Store = DEFAULT_STORE,
    scope: Annotated[
        str,
        Option(
            metavar="NAME", help="The aircraft type or grid. Entities of two scopes never merge."
        ),
    ] = "",
    shapes: options.Shapes = None,
    forget_shapes: options.ForgetShapes = False,
    extractor: options.Extractor = "hybrid",
    model: options.Model = None,
    encoder: options.Encoder = None,
    lang: options.Lang = None,
    text_column: options.TextColumn = None,
    column: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=HEADING", help="The column for a case's date or aircraft; may repeat."
        ),
    ] = None,
    date_order: Annotated[
        str | None, Option(metavar="dmy|mdy|ymd", help="How to read dates such as 03/04/24.")
    ] = None,
    pdf_reader: Annotated[
        str, Option(metavar="pdfium|pdfminer", help="The PDF library.")
    ] = "pdfium",
    min_confidence: options.MinConfidence = None,
    thorough: Annotated[
        bool, Option("--thorough", help="Give the network every sentence, past any screen.")
    ] = False,
    max_quarantined: options.MaxQuarantined = 0.05,
    baseline: options.Baseline = None,
    prune: options.Prune = False,
    report: options.ReportFolder = DEFAULT_REPORT,
    workers: Annotated[
        int, Option(metavar="N", help="Extract in so many processes, a document in each.")
    ] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Extract on this Dask scheduler's workers.")
    ] = None,
    form: options.Format = Form.table,
) -> None:
    """Read documents, extract their facts, validate and store them."""
    with _failing(report):
        graph, columns = graph_at(store, context), dict(map(assignment, column or ()))
    with progress_bar() as progress:
        outcome = graph.extract(
            paths,
            domain,
            scope=scope,
            shapes=_shapes(shapes, forget_shapes),
            extractor=extractor,
            model=model,
            encoder=encoder,
            lang=lang,
            text_column=text_column or (),
            columns=columns,
            date_order=date_order,
            pdf_reader=pdf_reader,
            min_confidence=min_confidence,
            thorough=thorough,
            max_quarantined=max_quarantined,
            baseline=baseline,
            prune=prune,
            report=report,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    conclude(outcome, report, form)


def load(
    context: Context,
    paths: Annotated[
        list[Path], Argument(help="Turtle, N-Triples, RDF/XML or JSON-LD files, or folders.")
    ],
    domain: options.Domain,
    store: options.Store = DEFAULT_STORE,
    shapes: options.Shapes = None,
    forget_shapes: options.ForgetShapes = False,
    max_quarantined: options.MaxQuarantined = 0.0,
    baseline: options.Baseline = None,
    prune: options.Prune = False,
    report: options.ReportFolder = DEFAULT_REPORT,
    form: options.Format = Form.table,
) -> None:
    """Take RDF in through the gate."""
    with _failing(report):
        graph = graph_at(store, context)
    outcome = graph.load(
        paths,
        domain,
        shapes=_shapes(shapes, forget_shapes),
        max_quarantined=max_quarantined,
        baseline=baseline,
        prune=prune,
        report=report,
    )
    conclude(outcome, report, form)


def remove(
    context: Context,
    documents: Annotated[list[Path], Argument(help="The documents' paths, or a folder of them.")],
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Take documents out, with the facts that no other supports."""
    removal = graph_at(store, context).remove(documents)
    if form is Form.json:
        print_json(removal.to_json())
    else:
        print("\n".join(f"Removed {one_line(name)}" for name in removal.documents))
    for finding in removal.findings[:MOST_SHOWN]:
        say(f"now breaks a shape: {finding}")
    raise Exit(int(bool(removal.findings)))


def assignment(option: str) -> tuple[str, str]:
    name, _, heading = option.replace("＝", "=").partition("=")
    if not heading:
        raise OntokeelError(f"--column {option}: give it as NAME=HEADING, such as date=日期.")
    return name.strip(), heading


def conclude(report: "Report", folder: Path, form: Form) -> None:
    summary = report.summary()
    if form is Form.json:
        print_json(summary)
    elif report.exit_code < 2:
        _print_report(report, folder)
    if report.unchanged:
        say(f"Unchanged, and not read again: {report.unchanged:,} document(s).")
    for message in [*report.notes, *(f"skipped {each}" for each in report.skipped[:MOST_SHOWN])]:
        say(message)
    if summary["failures"]:
        say(" ".join(summary["failures"]))
    raise Exit(report.exit_code)


def _failing(folder: Path) -> AbstractContextManager[None]:
    from ontokeel.reports.report import Report
    from ontokeel.reports.verdict import reporting_failure

    return reporting_failure(Report, folder)


def _shapes(named: list[Path] | None, forget: bool) -> list[Path] | None:
    """Those that are named take the place of the store's in any case."""
    return named or ([] if forget else None)


def _print_report(report: "Report", folder: Path) -> None:
    print_table(list(report.counts), [[f"{count:,}" for count in report.counts.values()]])
    print()
    print_findings(report.findings)
    if report.outcome.uncertain:
        print(f"Uncertain: {len(report.uncertain):,}. See `ontokeel facts --status quarantined`.")
    for name in report.pruned:
        print(f"Removed {one_line(name)}")
    print(
        f"{'Failed' if report.exit_code else 'Passed'}. Report: {one_line(folder / 'report.html')}"
    )
