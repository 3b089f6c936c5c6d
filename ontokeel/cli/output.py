"""Results on stdout, progress and messages on stderr. Users' text is never markup."""

import json
import logging
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from kg.facts import Fact, Finding

MOST_SHOWN = 20
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_LAID_OUT = 500
"""Laying out a table takes a millisecond a row, so longer ones are printed with tabs."""


def print_json(content: object) -> None:
    print(json.dumps(content, ensure_ascii=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[one_line("" if cell is None else cell) for cell in row] for row in rows]
    if len(cells) > _MOST_LAID_OUT:
        print("\n".join("\t".join(row) for row in [headings, *cells]))
        return

    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(heading), overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def print_facts(facts: Sequence[Fact]) -> None:
    rows = [
        {
            "id": fact.id,
            "subject": fact.subject,
            "predicate": fact.predicate,
            "object": fact.object,
            "modality": fact.modality,
            "confidence": f"{fact.confidence:.2f}",
            "evidence": fact.evidence[0],
            "reasons": " ".join(fact.reasons),
        }
        for fact in facts
    ]
    print_filled(rows)


def print_filled(rows: Sequence[Mapping[str, object]]) -> None:
    """A table without the columns that are empty throughout."""
    every = dict.fromkeys(name for row in rows for name in row)
    headings = [name for name in every if any(row.get(name) for row in rows)]
    print_table(headings, ([row.get(name) for name in headings] for row in rows))


def print_findings(findings: Sequence[Finding]) -> None:
    """Violations first."""
    rows = [
        (
            each.fact or each.focus_label,
            f"{'' if each.result.is_violation else 'Warning: '}{each.result.message}",
            each.fact.evidence[0] if each.fact else each.document,
        )
        for each in sorted(findings, key=lambda each: not each.result.is_violation)[:MOST_SHOWN]
    ]
    if rows:
        print_table(["fact or entity", "broken rule", "source"], rows)
        print()
    if findings[MOST_SHOWN:]:
        print(f"The report has {len(findings) - MOST_SHOWN:,} more.")


class Messages(logging.Handler):
    """Shows the API's warnings."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def say(message: object) -> None:
    print(f"ontokeel: {one_line(message)}", file=sys.stderr)


def one_line(text: object) -> str:
    """Without line breaks, and without the control codes that would steer a terminal."""
    return _CONTROL.sub("\ufffd", " ".join(str(text).split()))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal. In a log, a line for each tenth of a run that takes a while."""
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("starting", total=1)
        logged, due = 0, time.monotonic() + 3

        def advance(what: str, share: float) -> None:
            nonlocal logged, due
            if console.is_terminal:
                bar.update(task, description=one_line(what)[-50:], completed=share)
            elif int(10 * share) > logged and time.monotonic() > due:
                logged, due = int(10 * share), time.monotonic() + 1
                say(f"[{'#' * logged:.<10}] {share:4.0%} {what}")

        yield advance
