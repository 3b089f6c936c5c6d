"""The commands by which a person decides on facts and entities."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from ontokeel.cli import options
from ontokeel.cli.options import DEFAULT_STORE, Form, graph_at
from ontokeel.cli.output import MOST_SHOWN, one_line, print_facts, print_json, print_table, say

if TYPE_CHECKING:
    from ontokeel.review.api import Reviewed

_Ids = Annotated[list[str], Argument(help="Ids of facts, as `review queue` and `facts` give them.")]
_Name = Annotated[str, Argument(help="A name, or an entity's IRI.")]
_Words = Annotated[str | None, Option(metavar="NAME")]
_Class = Annotated[
    str | None, Option(metavar="CLASS", help="By default it follows from the graph.")
]
_Modality = Annotated[str | None, Option(metavar="required|permitted|forbidden")]
_Scope = Annotated[str, Option(metavar="NAME", help="The aircraft type or grid.")]
_Reviewer = Annotated[
    str | None,
    Option(metavar="NAME", envvar="ONTOKEEL_REVIEWER", help="By default your login name."),
]


def queue(
    context: Context,
    limit: Annotated[int, Option(min=1, help="How many facts.")] = 20,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """List the facts that wait: the quarantined, then the least certain."""
    waiting = graph_at(store, context).review.queue(limit)
    if form is Form.json:
        print_json([item.to_json() for item in waiting.items])
    else:
        print_facts([item.fact for item in waiting.items])
        print(f"\nQuarantined in all: {waiting.quarantined:,}.")


def accept(
    context: Context,
    ids: _Ids,
    reviewer: _Reviewer = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Vouch for facts. One that breaks a shape is refused."""
    _conclude(graph_at(store, context).review.accept(ids, reviewer=reviewer), form)


def reject(
    context: Context,
    ids: _Ids,
    reviewer: _Reviewer = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Keep facts out of the graph, whatever later runs find."""
    _conclude(graph_at(store, context).review.reject(ids, reviewer=reviewer), form)


def edit(
    context: Context,
    fact: Annotated[str, Argument(metavar="ID", help="The fact to correct.")],
    subject: _Words = None,
    predicate: _Words = None,
    value: Annotated[str | None, Option("--object", metavar="NAME")] = None,
    subject_class: _Class = None,
    object_class: _Class = None,
    modality: _Modality = None,
    reviewer: _Reviewer = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Correct a fact. The correction must pass the gate."""
    reviewed = graph_at(store, context).review.edit(
        fact,
        subject=subject,
        predicate=predicate,
        object=value,
        subject_class=subject_class,
        object_class=object_class,
        modality=modality,
        reviewer=reviewer,
    )
    _conclude(reviewed, form)


def add(
    context: Context,
    subject: _Name,
    predicate: Annotated[str, Argument(help="A relation's local name or label.")],
    value: Annotated[str, Argument(metavar="OBJECT", help="A name, an IRI or a value.")],
    beside: Annotated[
        str | None, Option(metavar="ID", help="A fact whose passage states this one too.")
    ] = None,
    subject_class: _Class = None,
    object_class: _Class = None,
    modality: _Modality = None,
    scope: _Scope = "",
    reviewer: _Reviewer = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Add a fact that was missed. It must pass the gate."""
    reviewed = graph_at(store, context).review.add(
        subject,
        predicate,
        value,
        beside=beside,
        subject_class=subject_class,
        object_class=object_class,
        modality=modality,
        scope=scope,
        reviewer=reviewer,
    )
    _conclude(reviewed, form)


def merge(
    context: Context,
    entity: _Name,
    into: _Name,
    scope: _Scope = "",
    reviewer: _Reviewer = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Make two entities one, under the second's name."""
    review = graph_at(store, context).review
    _conclude(review.merge(entity, into, scope=scope, reviewer=reviewer), form)


def split(
    context: Context,
    name: Annotated[str, Argument(help="An acronym, a synonym or a merged name.")],
    scope: _Scope = "",
    reviewer: _Reviewer = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Give a name an entity of its own."""
    _conclude(graph_at(store, context).review.split(name, scope=scope, reviewer=reviewer), form)


def undo(
    context: Context,
    number: Annotated[int | None, Argument(help="From `review log`. By default your last.")] = None,
    reviewer: _Reviewer = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Take back a decision."""
    _conclude(graph_at(store, context).review.undo(number, reviewer=reviewer), form)


def log(
    context: Context, store: options.Store = DEFAULT_STORE, form: options.Format = Form.table
) -> None:
    """List the decisions, the latest first."""
    decisions = [each.to_json() for each in graph_at(store, context).review.decisions()]
    if form is Form.json:
        print_json(decisions)
    else:
        headings = ["number", "action", "summary", "reviewer", "time", "undone_by"]
        print_table(headings, ([each[name] for name in headings] for each in decisions))


def merges(
    context: Context, store: options.Store = DEFAULT_STORE, form: options.Format = Form.table
) -> None:
    """List the pairs of names that may be one entity, and were not merged."""
    found = graph_at(store, context).doubtful_merges()
    if form is Form.json:
        print_json(list(map(asdict, found)))
    else:
        print_table(["one", "other", "why"], ((m.one, m.other, m.reason) for m in found))


def export(
    context: Context,
    out: Annotated[Path, Argument(help="The file to write.")],
    to: Annotated[str, Option(metavar="FORM", help="jsonl, spo-list, label-studio, …")] = "jsonl",
    domain: options.OptionalDomain = None,
    extractor: Annotated[
        str | None, Option(metavar="hybrid|rules", help="What labels the rest of each sentence.")
    ] = None,
    model: options.Model = None,
    encoder: options.Encoder = None,
    store: options.Store = DEFAULT_STORE,
    form: options.Format = Form.table,
) -> None:
    """Write the reviewed and annotated sentences as training text."""
    from ontokeel.inputs import location_of

    review = graph_at(store, context).review
    domain = location_of(domain, context.obj.root) if domain and Path(domain).is_file() else domain
    lessons = review.export(out, to, domain, kind=extractor, model=model, encoder=encoder)
    if form is Form.json:
        print_json({"path": str(out), "texts": lessons.texts, "left_out": lessons.left_out})
    else:
        print(f"Wrote {lessons.texts:,} sentence(s) to {one_line(out)}.")
    for each in lessons.left_out[:MOST_SHOWN]:
        say(each)
    raise Exit(int(bool(lessons.left_out)))


def _conclude(reviewed: "Reviewed", form: Form) -> None:
    if form is Form.json:
        print_json(reviewed.to_json())
    for each in reviewed.decisions if form is Form.table else ():
        undone = "undone: " if each.undone_at else ""
        print(one_line(f"Decision {each.number}, {undone}{each.action}: {each.summary}"))
    for what, facts in [("refused", reviewed.refused), ("now quarantined", reviewed.displaced)]:
        for fact in facts[:MOST_SHOWN]:
            say(f"{what}: {fact}: {' '.join(fact.reasons)}")
    raise Exit(int(bool(reviewed.refused or reviewed.displaced)))
