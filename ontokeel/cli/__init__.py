"""The command line. Each command is one call of the Python API, and prints its result."""

import io
import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from kg.errors import OntokeelError
from ontokeel.cli import (
    asking,
    authoring,
    converting,
    exporting,
    modelling,
    reading,
    reusing,
    reviewing,
    serving,
    validating,
    writing,
)
from ontokeel.cli.options import with_server_options
from ontokeel.cli.output import Messages, say
from ontokeel.cli.settings import STORE_KEYS, find_settings
from ontokeel.tuning import collect_seldom

app = typer.Typer(
    name="ontokeel",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS: tuple[Callable[..., None], ...] = (
    *(writing.extract, reading.facts, reading.query),
    *(asking.ask, asking.diagnose, asking.scenario, serving.serve),
    *(validating.validate, writing.load, writing.remove, exporting.export),
    *(exporting.backup, exporting.restore),
    *(modelling.predict, modelling.evaluate, modelling.train),
    converting.convert,
)
for _command in _COMMANDS:
    app.command()(with_server_options(_command))
_ontology = typer.Typer(help="Work on an OWL file.", no_args_is_help=True, rich_markup_mode=None)
for _command in (
    *(authoring.new, authoring.check, authoring.diff, authoring.terms),
    *(authoring.learn, authoring.shapes, authoring.docs),
):
    _ontology.command()(with_server_options(_command))
app.add_typer(_ontology, name="ontology")
_review = typer.Typer(
    help="Decide on facts and entities.", no_args_is_help=True, rich_markup_mode=None
)
_REVIEWING: tuple[Callable[..., None], ...] = (
    *(reviewing.queue, reviewing.accept, reviewing.reject, reviewing.edit, reviewing.add),
    *(reviewing.merges, reviewing.merge, reviewing.split),
    *(reviewing.undo, reviewing.log, reviewing.export),
)
for _command in _REVIEWING:
    _review.command()(with_server_options(_command))
app.add_typer(_review, name="review")
_reuse = typer.Typer(
    help="Findings of past reports for a new incident.", no_args_is_help=True, rich_markup_mode=None
)
_REUSING: tuple[Callable[..., None], ...] = (
    *(reusing.index, reusing.suggest, reusing.evaluate, reusing.keyphrases),
    *(reusing.cooccurrences, reusing.alignments, reusing.train),
)
for _command in _REUSING:
    _reuse.command()(with_server_options(_command))
app.add_typer(_reuse, name="reuse")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"ontokeel {version('ontokeel')}")
        raise typer.Exit


@app.callback()
def _start(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Technical manuals in, a validated knowledge graph with evidence out.

    Exit 0: done and clean. Exit 1: done, with findings. Exit 2: could not run.
    """
    context.obj = find_settings()
    defaults = context.obj.defaults
    context.default_map = {command.__name__: defaults for command in _COMMANDS}
    # These two settings are about extraction runs, whose report a validation must not replace.
    context.default_map["validate"] = defaults | {"report": None, "baseline": None}

    def only(*keys: str) -> dict[str, object]:
        return {key: defaults[key] for key in (*keys, *STORE_KEYS) if key in defaults}

    learning = only("domain", "model") | {"store": None}
    context.default_map["ontology"] = {"learn": learning, "diff": only() | {"store": None}}
    context.default_map["review"] = {command.__name__: defaults for command in _REVIEWING}
    context.default_map["reuse"] = {command.__name__: only() for command in _REUSING}
    context.default_map["reuse"]["index"] = only("report")


def main() -> None:
    collect_seldom()
    # JSON and CSV are UTF-8 wherever they go, and Windows would choose its code page for a pipe.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger("ontokeel").addHandler(Messages())
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    try:
        app(prog_name="ontokeel")
    except OntokeelError as error:
        say(error)
        sys.exit(2)
    except UnicodeError:
        say("An argument or the input is not valid UTF-8.")
        sys.exit(2)
    except OSError as error:
        say(f"{error.filename or 'The output'}: {error.strerror or error}.")
        sys.exit(2)
