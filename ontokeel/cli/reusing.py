"""The commands that reuse past investigation reports."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from kg.errors import OntokeelError
from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_REPORT, DEFAULT_STORE, Form, graph_at
from ontokeel.cli.output import one_line, print_filled, print_json, print_table, progress_bar, say
from ontokeel.cli.writing import conclude

if TYPE_CHECKING:
    from ontokeel.reuse.suggestions import Suggestion

_Domain = Annotated[
    str,
    Option(metavar="FILE", help="An ontology that imports the bundled one, with more headings."),
]
_Word = Annotated[str | None, Argument(help="Only the pairs with this word.")]
_Top = Annotated[int, Option(min=1, metavar="K", help="How many pairs to give.")]


def index(
    context: Context,
    paths: Annotated[
        list[Path], Argument(help="Reports, JSON lines of id, problem and solution, or folders.")
    ],
    store: options.Store = DEFAULT_STORE,
    domain: _Domain = "reports",
    keyphrase_model: Annotated[
        Path | None, Option(metavar="FILE", help="One that `reuse train` wrote.")
    ] = None,
    prune: options.Prune = False,
    report: options.ReportFolder = DEFAULT_REPORT,
    form: options.Format = Form.table,
) -> None:
    """Take past reports into the library, and learn from them."""
    with progress_bar() as progress:
        outcome = graph_at(store, context).reuse.index(
            paths,
            domain=domain,
            keyphrase_model=keyphrase_model,
            prune=prune,
            report=report,
            progress=progress,
        )
    conclude(outcome, report, form)


def suggest(
    context: Context,
    text: Annotated[
        list[str] | None, Argument(help="A summary of the incident, or - to read it from stdin.")
    ] = None,
    problems: Annotated[
        Path | None,
        Option("--input", metavar="FILE", help="JSON lines of id, problem and perhaps candidates."),
    ] = None,
    store: options.Store = DEFAULT_STORE,
    top: Annotated[
        int | None, Option(metavar="K", help="How many to give: by default 10, or all candidates.")
    ] = None,
    from_report: Annotated[
        str | None, Option(metavar="ID", help="Rank the findings of this report only.")
    ] = None,
    ranker: Annotated[
        str, Option(metavar="NAME", help="fused; ibm1, as in the paper; or a baseline.")
    ] = "fused",
    form: Annotated[
        Form | None,
        Option("--format", case_sensitive=False, help="By default a table, and JSON for --input."),
    ] = None,
) -> None:
    """Suggest the findings of past reports for a new incident."""
    if text and problems:
        raise OntokeelError("Give a description or --input, not both.")
    reuse = graph_at(store, context).reuse
    choices: dict[str, Any] = {"top": top, "from_report": from_report, "ranker": ranker}
    if problems:
        answers = reuse.suggest_file(problems, **choices)
    else:
        description = sys.stdin.read() if text == ["-"] else " ".join(text or ())
        answers = iter([(None, reuse.suggest(description, **choices))])
    for name, suggestions in answers:
        if form is Form.json or (problems and form is None):
            print_json({"id": name, "suggestions": [each.to_json() for each in suggestions]})
        else:
            print("" if name is None else f"{one_line(name)}\n", end="")
            _print_suggestions(suggestions)


def evaluate(
    context: Context,
    held_out: Annotated[
        list[Path] | None, Argument(help="Reports to score on. Without, it cross-validates.")
    ] = None,
    store: options.Store = DEFAULT_STORE,
    folds: Annotated[int, Option(metavar="N", help="For cross-validation.")] = 5,
    domain: _Domain = "reports",
    form: options.Format = Form.table,
) -> None:
    """Score the rankers on reports that they have not learnt from."""
    with progress_bar() as progress:
        scores = graph_at(store, context).reuse.evaluate(
            held_out or (), folds=folds, domain=domain, progress=progress
        )
    if scores.tuned_on:
        say(f"The encoder was tuned on {scores.tuned_on:,} of them, which flatters `fused`.")
    if form is Form.json:
        print_json(scores.to_json())
        return
    print_table(
        ["ranker", f"first of {scores.candidates}", "overlap F1", "leave-one-in (easier)"],
        ([name, *(f"{x:.3f}" for x in vars(own).values())] for name, own in scores.rankers.items()),
    )
    print(
        f"\n{scores.held_out:,} reports were held out. The best possible overlap is "
        f"{scores.best_possible_overlap:.3f}. Leave-one-in asks for reports that the library has."
    )


def keyphrases(
    context: Context,
    report: Annotated[str, Argument(metavar="ID", help="A report of the library.")],
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """List the keyphrases that stand for a report."""
    _print_records(graph_at(store, context).reuse.keyphrases(report), form)


def cooccurrences(
    context: Context,
    word: _Word = None,
    store: options.Store = DEFAULT_STORE,
    top: _Top = 30,
    form: options.Format = Form.table,
) -> None:
    """List the words that share sentences far beyond chance."""
    _print_records(graph_at(store, context).reuse.cooccurrences(word, top), form)


def alignments(
    context: Context,
    word: _Word = None,
    store: options.Store = DEFAULT_STORE,
    top: _Top = 30,
    form: options.Format = Form.table,
) -> None:
    """List which words of findings go with which words of problems."""
    _print_records(graph_at(store, context).reuse.alignments(word, top), form)


def train(
    file: Annotated[Path, Argument(help="JSON lines of text and keyphrases.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where the model goes.")],
    form: options.Format = Form.table,
) -> None:
    """Train the keyphrase model on your own keyphrases."""
    from ontokeel.reuse.api import train_keyphrases

    model = train_keyphrases(file, out)
    if form is Form.json:
        print_json({"path": str(out), "texts": model.texts})
    else:
        print(f"Wrote {one_line(out)}. Give it to `ontokeel reuse index --keyphrase-model`.")


def _print_suggestions(suggestions: Sequence["Suggestion"]) -> None:
    print_filled(
        [
            {
                "score": f"{each.score:.2f}",
                "finding": each.text,
                "report": each.report
                and each.report + (f" and {len(each.also_in)} more" if each.also_in else ""),
                "led by": ", ".join(map(str, each.words)),
            }
            for each in suggestions
        ]
    )


def _print_records(records: Sequence[Any], form: Form) -> None:
    if form is Form.json:
        print_json(list(map(asdict, records)))
    elif records:
        print_filled(list(map(asdict, records)))
    else:
        print("The library has none.")
