"""The commands that change a store."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_REPORT, DEFAULT_STORE, Form, graph_at
from ontokeel.cli.output import one_line, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from ontokeel.reports.report import Report

_MOST_SHOWN = 20


def extract(
    context: Context,
    paths: Annotated[
        list[Path], Argument(help="PDF, Word, HTML, Markdown or text files, or folders.")
    ],
    domain: options.Domain,
    store: options.Store = DEFAULT_STORE,
    scope: Annotated[
        str, Option(metavar="NAME", help="The aircraft type. Entities of two scopes never merge.")
    ] = "",
    shapes: options.Shapes = None,
    forget_shapes: options.ForgetShapes = False,
    extractor: options.Extractor = "hybrid",
    model: options.Model = None,
    encoder: options.Encoder = None,
    pdf_reader: Annotated[
        str, Option(metavar="pdfium|pdfminer", help="The PDF library.")
    ] = "pdfium",
    min_confidence: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="Quarantine facts below this. By default, the model's own threshold.",
        ),
    ] = None,
    max_quarantined: options.MaxQuarantined = 0.05,
    baseline: options.Baseline = None,
    prune: options.Prune = False,
    report: options.ReportFolder = DEFAULT_REPORT,
    form: options.Format = Form.table,
) -> None:
    """Read documents, extract their facts, validate and store them."""
    with progress_bar() as progress:
        outcome = graph_at(store, context).extract(
            paths,
            domain,
            scope=scope,
            shapes=[] if forget_shapes else shapes or None,
            extractor=extractor,
            model=model,
            encoder=encoder,
            pdf_reader=pdf_reader,
            min_confidence=min_confidence,
            max_quarantined=max_quarantined,
            baseline=baseline,
            prune=prune,
            report=report,
            progress=progress,
        )
    _conclude(outcome, report, form)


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
    outcome = graph_at(store, context).load(
        paths,
        domain,
        shapes=[] if forget_shapes else shapes or None,
        max_quarantined=max_quarantined,
        baseline=baseline,
        prune=prune,
        report=report,
    )
    _conclude(outcome, report, form)


def remove(
    context: Context,
    documents: Annotated[list[Path], Argument(help="The documents' paths, or a folder of them.")],
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Take documents out, with the facts that no other supports."""
    removal = graph_at(store, context).remove(documents)
    if form is Form.json:
        print_json({"removed": removal.documents, "findings": list(map(str, removal.findings))})
    else:
        print("\n".join(f"Removed {one_line(name)}" for name in removal.documents))
    for finding in removal.findings[:_MOST_SHOWN]:
        say(f"now breaks a shape: {finding}")
    raise Exit(int(bool(removal.findings)))


def _conclude(report: "Report", folder: Path, form: Form) -> None:
    summary = report.summary()
    if form is Form.json:
        print_json(summary)
    elif report.exit_code < 2:
        _print_report(report, folder)
    for message in [*report.notes, *(f"skipped {each}" for each in report.skipped[:_MOST_SHOWN])]:
        say(message)
    if summary["failures"]:
        say(" ".join(summary["failures"]))
    raise Exit(report.exit_code)


def _print_report(report: "Report", folder: Path) -> None:
    summary = report.summary()
    counts = ["documents", "pages", "sentences", "proposed", "accepted", "quarantined", "rejected"]
    print_table(counts, [[f"{summary[name]:,}" for name in counts]])
    if findings := report.outcome.findings:
        print()
        rows = (
            (
                each.fact or each.focus_label,
                each.result.message,
                each.fact and each.fact.evidence[0],
            )
            for each in findings[:_MOST_SHOWN]
        )
        print_table(["fact", "broken rule", "source"], rows)
    print()
    if findings[_MOST_SHOWN:]:
        print(f"The report has {len(findings) - _MOST_SHOWN:,} more.")
    if report.outcome.uncertain:
        print(
            f"Uncertain facts: {summary['uncertain']:,}. See `ontokeel facts --status quarantined`."
        )
    for name in report.pruned:
        print(f"Removed {one_line(name)}")
    print(
        f"{'Failed' if report.exit_code else 'Passed'}. Report: {one_line(folder / 'report.html')}"
    )
