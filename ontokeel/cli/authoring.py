"""The commands that work on an OWL file."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from kg.places import Place, is_url
from ontokeel.cli import options
from ontokeel.cli.options import Form
from ontokeel.cli.output import MOST_SHOWN, one_line, print_json, print_table, say

if TYPE_CHECKING:
    from ontokeel.reports.verdict import Skipped

_GO_ON = "Give classes to the terms that belong to your domain, import the file, and repeat."
_File = Annotated[str, Argument(metavar="FILE", help="An OWL file, or a bundled domain.")]
_Documents = Annotated[list[Path], Argument(help="Documents, or folders of them.")]
_Top = Annotated[int, Option(min=1, metavar="N", help="How many of the best terms to take.")]
_StoreIfAny = Annotated[
    str | None,
    Option(metavar="FOLDER|URL", help="The store. By default the usual one, if it exists."),
]


def new(
    out: Annotated[Path, Argument(help="The Turtle file to write.")],
    from_corpus: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Labelled text, whose labels become the terms; may repeat."),
    ] = None,
    form: options.Format = Form.table,
) -> None:
    """Write an OWL file to start from: the seven steps, or the labels of a corpus."""
    from ontokeel.authoring.starting import new_ontology

    new_ontology(out, from_corpus or ())
    if form is Form.json:
        print_json({"path": str(out)})
    else:
        print(f"Wrote {one_line(out)}. `ontokeel ontology check` says what is left to do.")


def check(
    file: _File,
    instances: Annotated[
        list[Path] | None, Option(metavar="FILE", help="More instances, as RDF; may be repeated.")
    ] = None,
    reasoner: Annotated[bool, Option(help="Run HermiT, which needs Java.")] = True,
    strict: options.Strict = False,
    form: options.Format = Form.table,
) -> None:
    """Lint an ontology, reason over it, and run its competency questions."""
    from ontokeel.authoring.checking import check_ontology

    done = check_ontology(file, instances=instances or (), reasoner=reasoner, strict=strict)
    if form is Form.json:
        print_json(done.to_json())
    else:
        print_table(
            ["severity", "finding"], ((each.severity, each.message) for each in done.results)
        )
        counts = Counter(each.severity for each in done.results)
        complete = sum(not step.lacks for step in done.steps)
        print(
            f"\n{'Failed' if done.exit_code else 'Passed'}: classes {done.classes:,}, "
            f"properties {done.properties:,}, violations {counts['Violation']:,}, warnings "
            f"{counts['Warning']:,}, steps complete {complete} of 7, reasoner: {done.reasoner}."
        )
    raise Exit(done.exit_code)


def diff(
    context: Context,
    old: Annotated[str, Argument(help="The OWL file as it was.")],
    new: Annotated[str, Argument(help="The OWL file as it is now.")],
    store: _StoreIfAny = None,
    queries: Annotated[
        list[Path] | None, Option(metavar="PATH", help="SPARQL files or folders; may be repeated.")
    ] = None,
    model: Annotated[
        list[Path] | None, Option(metavar="FOLDER", help="A trained model; may be repeated.")
    ] = None,
    form: options.Format = Form.table,
) -> None:
    """Say what an edit changes, and which facts, queries and models it breaks. Exit 1 if any."""
    from ontokeel.authoring.impact import diff_ontologies

    models = model or context.obj.defaults.get("model", ())
    done = diff_ontologies(
        old, new, store=_store_if_any(store, context), queries=queries or (), models=models
    )
    if form is Form.json:
        print_json(done.to_json())
    for change in done.changes if form is Form.table else ():
        print(one_line(change.description))
        facts = [f"{fact}: {fact.evidence[0]}" for fact in change.facts]
        for what, broken in [("fact", facts), ("query", change.queries), ("model", change.models)]:
            more = [f"and {len(broken) - MOST_SHOWN:,} more"] if broken[MOST_SHOWN:] else []
            for each in [*broken[:MOST_SHOWN], *more]:
                print(f"    breaks the {what}: {one_line(each)}")
    if not done.changes and form is Form.table:
        print("The two say the same.")
    for note in done.notes:
        say(note)
    raise Exit(done.exit_code)


def terms(
    paths: _Documents,
    general: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="General text to prune against, in place of the default."),
    ] = None,
    text_column: options.TextColumn = None,
    top: _Top = 200,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write a dictionary: .ttl is SKOS, .txt jieba's.")
    ] = None,
    form: options.Format = Form.table,
) -> None:
    """Mine documents for their domain's terms, in Chinese and English."""
    from ontokeel.authoring.dictionary import find_terms, form_of

    if out:
        form_of(out)
    found = find_terms(paths, general=general or (), text_column=text_column or (), top=top)
    rows = [{"term": each.term, "score": each.score, "count": each.count} for each in found.terms]
    if out and rows:
        found.write(out)
    if form is Form.json:
        print_json(rows)
    elif rows:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    if not rows:
        say("No term was found: a term has to occur several times.")
    raise Exit(int(_said(found.passages.skipped) or not rows))


def learn(
    context: Context,
    paths: _Documents,
    domain: options.Domain,
    out: Annotated[Path, Option(metavar="FILE", help="A new Turtle file.")] = Path("proposals.ttl"),
    store: _StoreIfAny = None,
    model: options.Model = None,
    text_column: options.TextColumn = None,
    top: _Top = 200,
    min_count: Annotated[
        int, Option(min=1, metavar="N", help="How often a relation or a cue must be seen.")
    ] = 2,
    form: options.Format = Form.table,
) -> None:
    """One round of the cyclic method: propose terms, subclasses and relations."""
    from ontokeel.authoring.learning import learn_ontology

    done = learn_ontology(
        paths,
        domain,
        out,
        store=_store_if_any(store, context),
        model=model,
        text_column=text_column or (),
        top=top,
        min_count=min_count,
    )
    if form is Form.json:
        print_json({"path": str(out)} | done.to_json())
    else:
        rows = ((each.kind, each.label, each.detail, each.count) for each in done.proposals)
        print_table(["kind", "proposal", "class or meaning", "count"], rows)
        shares = {name: f"{share:.0%}" for name, share in done.coverage.items()}
        print(
            f"\nWrote {one_line(out)}. The ontology covers {shares['terms']} of the terms' "
            f"occurrences, and with these proposals {shares['terms_after']}. Sentences with a "
            f"mention: {shares['sentences_with_mentions']}; with a relation: "
            f"{shares['sentences_with_relations']}."
        )
        print(
            "Another round would gain little: once these are in, you can stop."
            if done.is_saturated
            else _GO_ON
        )
    raise Exit(int(_said(done.skipped)))


def shapes(file: _File, form: options.Format = Form.table) -> None:
    """Print the shapes that follow from an ontology as Turtle, and the axioms that give none."""
    from ontokeel.authoring.shaping import ontology_shapes

    done = ontology_shapes(file)
    if form is Form.json:
        print_json(vars(done))
    else:
        sys.stdout.write(done.turtle)
    for missing in done.missing:
        say(missing)
    raise Exit(int(bool(done.missing)))


def docs(
    file: _File,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Where the page goes. By default, stdout.")
    ] = None,
    lang: Annotated[str, Option(metavar="TAG", help="The language of the labels.")] = "en",
    form: options.Format = Form.table,
) -> None:
    """Write an ontology as one self-contained HTML page, with a class diagram."""
    from kg.errors import OntokeelError
    from kg.rdf_files import is_rdf
    from kg.saving import write_text
    from ontokeel.authoring.documenting import ontology_docs

    if out and is_rdf(out):
        raise OntokeelError(f"{out}: this is the name of an RDF file. End it in .html.")
    page = ontology_docs(file, lang)
    if out:
        write_text(out, page)
    if form is Form.json:
        print_json({"path": str(out)} if out else {"html": page})
    elif not out:
        sys.stdout.write(page)


def _store_if_any(given: str | None, context: Context) -> Place | None:
    from kg.folder_store import is_store

    usual: str = context.obj.defaults.get("store", options.DEFAULT_STORE)
    is_there = given or is_url(usual) or is_store(Path(usual))
    return options.place_of(given or usual, context) if is_there else None


def _said(skipped: Sequence["Skipped"]) -> bool:
    for each in skipped[:MOST_SHOWN]:
        say(f"skipped {each}")
    return bool(skipped)
