"""The commands that run, score and train extractors."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from kg.errors import OntokeelError
from ontokeel.cli import options
from ontokeel.cli.options import Form
from ontokeel.cli.output import print_json, print_table, progress_bar, say


def predict(
    file: Annotated[Path, Argument(help='JSON lines, each with a "text".')],
    domain: options.Domain,
    extractor: options.Extractor = "hybrid",
    model: options.Model = None,
    encoder: options.Encoder = None,
    form: Annotated[
        Form, Option("--format", help="Either way, JSON lines are printed.")
    ] = Form.json,
) -> None:
    """Label the text of each JSON line. No store is used."""
    from extractors.labelled import read_json_lines
    from ontokeel import models

    records = [record for _, record in read_json_lines(file)]
    if not records:
        raise OntokeelError(f"{file}: it is empty.")
    texts = (record["text"] for record in records)
    labelled = models.predict(texts, domain, extractor=extractor, model=model, encoder=encoder)
    for record, text in zip(records, labelled, strict=True):
        print_json(record | text.to_json())


def evaluate(
    file: Annotated[Path, Argument(help="Labelled text, as JSON lines.")],
    domain: options.Domain,
    extractor: options.Extractor = "hybrid",
    model: options.Model = None,
    encoder: options.Encoder = None,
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

    scores = models.evaluate(file, domain, extractor=extractor, model=model, encoder=encoder)
    _print_scores(scores.to_json(), form)
    if any(each.gold and each.f1 < min_f1 for each in (scores.entities, scores.relations)):
        say(f"The F1 is below {min_f1}.")
        raise Exit(1)


def train(
    domain: options.Domain,
    train: Annotated[
        list[Path], Option(metavar="FILE", help="Labelled text to learn from; may be repeated.")
    ],
    dev: Annotated[
        Path, Option(metavar="FILE", help="Other labelled text, to set the threshold on.")
    ],
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the model goes.")],
    encoder: Annotated[
        str,
        Option(
            metavar="NAME|FOLDER",
            help="A BERT-like encoder, on the Hugging Face hub or in a folder.",
        ),
    ] = "intfloat/e5-small-v2",
    epochs: Annotated[int, Option(help="Passes over the text.")] = 8,
    seed: Annotated[int, Option(help="For the order of the text and the first weights.")] = 0,
    form: options.Format = Form.table,
) -> None:
    """Train a model for a domain, and print its scores on the dev text."""
    from ontokeel import models

    with progress_bar() as progress:
        card = models.train(
            train, dev, domain, out, encoder=encoder, epochs=epochs, seed=seed, progress=progress
        )
    _print_scores(card.dev_scores, form)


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
