"""The command that validates RDF files or a store."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option

from kg.errors import OntokeelError
from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_STORE, graph_at
from ontokeel.cli.output import print_findings, say

if TYPE_CHECKING:
    from ontokeel.reports.validation import ValidationReport


class ReportForm(StrEnum):
    table = "table"
    json = "json"
    turtle = "turtle"
    junit = "junit"
    sarif = "sarif"
    html = "html"


def validate(
    context: Context,
    files: Annotated[
        list[Path] | None, Argument(help="RDF files or folders. With none, the store is validated.")
    ] = None,
    domain: options.OptionalDomain = None,
    shapes: Annotated[
        list[Path] | None, Option(metavar="FILE", help="SHACL shapes; may be repeated.")
    ] = None,
    store: options.Store = DEFAULT_STORE,
    baseline: options.Baseline = None,
    strict: options.Strict = False,
    report: Annotated[
        Path | None, Option(metavar="FOLDER", help="Also write the report's five files here.")
    ] = None,
    form: Annotated[
        ReportForm, Option("--format", case_sensitive=False, help="The form to print.")
    ] = ReportForm.table,
) -> None:
    """Validate RDF files, or the store, against an ontology and SHACL shapes."""
    from ontokeel import validating
    from ontokeel.reports.validation import ValidationReport

    given: dict[str, Any] = {
        "shapes": shapes or (),
        "baseline": baseline,
        "strict": strict,
        "report": report,
    }
    try:
        if files:
            done = validating.validate(files, domain, root=context.obj.root, **given)
        else:
            done = graph_at(store, context).validate(domain, **given)
    except OntokeelError as error:
        # CI reads these forms whatever the exit code, and takes an empty file for no failure.
        if form in (ReportForm.junit, ReportForm.sarif, ReportForm.html):
            sys.stdout.write(ValidationReport(error=str(error)).render(form))
        raise
    if form is ReportForm.table:
        _print(done)
    else:
        sys.stdout.write(done.render(form))
    for skipped in done.skipped:
        say(skipped.reason)
    if done.failures:
        say(" ".join(done.failures))
    raise Exit(done.exit_code)


def _print(report: "ValidationReport") -> None:
    print_findings(report.findings)
    counts = ", ".join(f"{name} {count:,}" for name, count in report.counts.items())
    print(f"{'Failed' if report.exit_code else 'Passed'}: {counts}.")
