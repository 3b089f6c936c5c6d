"""The command that converts labelled text."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ontokeel.cli import options
from ontokeel.cli.options import Form
from ontokeel.cli.output import print_json, print_table, say


def convert(
    source: Annotated[
        Path,
        Argument(
            metavar="IN",
            help="Labelled text: a file, or a brat folder. For label-studio-config, a domain.",
        ),
    ],
    out: Annotated[Path, Argument(help="The file to write, or for brat a new folder.")],
    to: Annotated[
        str,
        Option(
            metavar="FORM",
            help="jsonl, label-studio, brat, doccano, yedda, bmes, bio, spo-list, spert "
            "or label-studio-config.",
        ),
    ],
    source_form: Annotated[
        str | None,
        Option("--from", metavar="FORM", help="The form of IN, where the file does not tell."),
    ] = None,
    domain: Annotated[
        str | None, Option(metavar="NAME|FILE", help="The ontology to check the labels against.")
    ] = None,
    levels: Annotated[
        int | None,
        Option(metavar="N", help="Keep the first N parts of labels such as Object/Engine."),
    ] = None,
    form: options.Format = Form.table,
) -> None:
    """Convert labelled text. Exit 1 if some of it could not be kept."""
    from ontokeel import conversion

    done = conversion.convert(
        source, out, to, source_form=source_form, domain=domain, levels=levels
    )
    summary = done.to_json()
    if form is Form.json:
        print_json(summary)
    else:
        del summary["losses"]
        print_table(list(summary), [list(summary.values())])
    for loss in done.losses:
        say(loss)
    if done.losses:
        raise Exit(1)
