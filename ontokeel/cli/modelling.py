"""The commands that run, score and train extractors."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from ontokeel.cli import options
from ontokeel.cli.options import Form
from ontokeel.cli.output import print_json, print_table, progress_bar, say


def predict(
    file: Annotated[
        Path, Argument(help='JSON lines, each with a "text"; or a document, or a folder of them.')
    ],
    domain: options.Domain,
    extractor: options.Extractor = "hybrid",
    model: options.Model = None,
    encoder: options.Encoder = None,
    lang: options.Lang = None,
    pick: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Print only the N texts most worth labelling, best first."),
    ] = None,
    form: Annotated[
        Form, Option("--format", help="Either way, JSON lines are printed.")
    ] = Form.json,
) -> None:
    """Label each JSON line's text, or each sentence of documents. No store is used."""
    from ontokeel import models

    skipped: Counter[str] = Counter()
    for record in models.predict_file(
        file, domain, extractor=extractor, model=model, encoder=encoder, lang=lang, pick=pick
    ):
        print_json(record)
        skipped.update([record["skipped"]] if "skipped" in record else [])
    for reason, count in skipped.items():
        say(f"{count} text(s) or page(s) were not labelled: {reason}")
    raise Exit(int(bool(skipped)))


def evaluate(
    file: Annotated[Path, Argument(help="Labelled text, as JSON lines.")],
    domain: options.Domain,
    extractor: options.Extractor = "hybrid",
    model: options.Model = None,
    encoder: options.Encoder = None,
    lang: options.Lang = None,
    min_f1: Annotated[
        float,
        Option(
            min=0, max=1, metavar="SHARE", help="Exit 1 if entities or relations score below this."
        ),
    ] = 0.0,
    form: options.Format = Form.table,
) -> None:
    """Score an extractor: precision, recall and F1 by class and relation."""
    from ontokeel import models

    scores = models.evaluate(
        file, domain, extractor=extractor, model=model, encoder=encoder, lang=lang
    )
    _print_scores(scores.to_json(), form)
    if any(each.gold and each.f1 < min_f1 for each in (scores.entities, scores.relations)):
        say(f"The F1 is below {min_f1}.")
        raise Exit(1)


def train(
    domain: options.Domain,
    train: Annotated[
        list[Path], Option(metavar="FILE", help="Labelled text to learn from; may be repeated.")
    ],
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the model goes.")],
    dev: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Other labelled text, to stop and calibrate on. By default a tenth of --train.",
        ),
    ] = None,
    preset: Annotated[
        str, Option(metavar="NAME", help="fast, accurate, paper-000, paper-001 or paper-002.")
    ] = "fast",
    encoder: Annotated[
        str | None,
        Option(metavar="NAME|FOLDER", help="A BERT-like encoder, in place of the preset's."),
    ] = None,
    without: Annotated[
        list[str] | None,
        Option(metavar="PART", help="Switch a part of the preset off; may be repeated."),
    ] = None,
    epochs: Annotated[
        int | None, Option(help="The most passes. By default, fewer for more text.")
    ] = None,
    seed: Annotated[int, Option(help="For the order of the text and the first weights.")] = 0,
    form: options.Format = Form.table,
) -> None:
    """Train a model, and print its scores on the dev text. Run it again to resume."""
    from ontokeel import models

    with progress_bar() as progress:
        card = models.train(
            train,
            dev,
            domain,
            out,
            preset=preset,
            encoder=encoder,
            without=without or (),
            epochs=epochs,
            seed=seed,
            progress=progress,
        )
    _print_scores(card.dev_scores | {"training": card.training}, form)


def _print_scores(scores: dict[str, Any], form: Form) -> None:
    if form is Form.json:
        print_json(scores)
        return
    rows = {
        **scores["by_class"],
        "all entities": scores["entities"],
        **scores["by_relation"],
        "all relations": scores["relations"],
    }
    rates = ["precision", "recall", "f1"]
    print_table(
        ["", *rates, "support"],
        (
            [name, *(f"{row[rate]:.3f}" for rate in rates), row["support"]]
            for name, row in rows.items()
        ),
    )
    for name in ("roles", "modalities"):
        if name in scores:
            print(
                f"Accuracy of {name}: {scores[name]['accuracy']:.3f}, of {scores[name]['support']}."
            )
