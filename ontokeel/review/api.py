"""All that a reviewer can do with a store."""

import getpass
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from extractors.formats import Losses, form_named, written
from kg import names
from kg.annotations import Annotation, annotation_of, stored_annotations, write_annotation
from kg.decisions import Decision, decision_at, last_number, stored_decisions
from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError
from kg.facts import Fact
from kg.listing import Listing
from kg.saving import write_text
from kg.store import Store
from kg.update import decide
from ontokeel.review import lessons
from ontokeel.review.bench import Bench, Wording, typed
from ontokeel.review.entities import merging, splitting
from ontokeel.review.queue import Item, Queue, item_of, queue_of

_LONGEST_NAME = 100


@dataclass(frozen=True)
class Reviewed:
    decisions: list[Decision]
    """Those that were recorded."""
    refused: list[Fact]
    """What was to be accepted and breaks a shape. Nothing was recorded for it."""
    displaced: list[Fact]
    """Other facts that break a shape now."""

    def to_json(self) -> dict[str, Any]:
        return {name: [each.to_json() for each in own] for name, own in vars(self).items()}


class Review:
    """A `KnowledgeGraph` has one as its `review`. A reviewer is by default the login name."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def queue(self, limit: int = 20, offset: int = 0) -> Queue:
        """The facts that nobody has decided on: the quarantined, then the least certain."""
        with self._store.snapshot() as snapshot:
            return queue_of(Bench(snapshot), limit, offset)

    def item(self, fact: str) -> Item:
        """One fact, as the queue gives them."""
        with self._store.snapshot() as snapshot:
            bench = Bench(snapshot)
            return item_of(bench, bench.fact_node(fact))

    def accept(self, facts: str | Iterable[str], *, reviewer: str | None = None) -> Reviewed:
        """Vouch for facts, given by their ids. One that breaks a shape is refused."""
        return self._decide(lambda bench: list(map(bench.accepting, _each(facts))), reviewer)

    def reject(self, facts: str | Iterable[str], *, reviewer: str | None = None) -> Reviewed:
        return self._decide(lambda bench: list(map(bench.rejecting, _each(facts))), reviewer)

    def edit(self, fact: str, *, reviewer: str | None = None, **wording: Any) -> Reviewed:
        """Reject a fact, and accept in its place what differs as `wording` says.

        That may give `subject`, `predicate`, `object`, `subject_class`, `object_class` and
        `modality`.
        """
        return self._decide(lambda bench: [bench.editing(fact, Wording(**wording))], reviewer)

    def add(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        beside: str | None = None,
        scope: str = "",
        reviewer: str | None = None,
        **wording: Any,
    ) -> Reviewed:
        """Add a fact. It cites the passage of the fact `beside`, or else the reviewer."""
        whole = Wording(subject, predicate, object, **wording)
        return self._decide(lambda bench: [bench.adding(whole, beside, scope)], reviewer)

    def merge(
        self, entity: str, into: str, *, scope: str = "", reviewer: str | None = None
    ) -> Reviewed:
        """Make two entities one, under the second's name. Each is given by a name or its IRI."""
        return self._decide(lambda bench: [merging(bench, entity, into, scope)], reviewer)

    def split(self, name: str, *, scope: str = "", reviewer: str | None = None) -> Reviewed:
        """Give its own entity to a name that an acronym, the dictionary or a merge has joined."""
        return self._decide(lambda bench: [splitting(bench, name, scope)], reviewer)

    def undo(self, number: int | None = None, *, reviewer: str | None = None) -> Reviewed:
        """Take back a decision: by default the reviewer's last. The log keeps it, as undone."""
        name = _reviewer(reviewer)

        def edit(base: Snapshot | None) -> tuple[Draft, Reviewed]:
            undone = replace(_in_force(Draft(base), number, name), undone_by=name, undone_at=_now())
            draft, _, displaced = decide(base, [undone])
            return draft, Reviewed([undone], [], displaced)

        self._store.must_exist()
        return self._store.change(edit)

    def decisions(self, limit: int | None = None) -> list[Decision]:
        """The log, the latest first."""
        with self._store.snapshot() as snapshot:
            draft = Draft(snapshot)
            return [decision_at(draft, n) for n in range(last_number(draft), 0, -1)[:limit]]

    def annotate(
        self, labelled: Mapping[str, Any], domain: str | None = None, *, reviewer: str | None = None
    ) -> None:
        """Keep a line of labelled text for training. The graph stays as it is."""
        signed = {"reviewer": _reviewer(reviewer), "time": _now()}

        def edit(base: Snapshot | None) -> tuple[Draft, None]:
            bench = Bench(base)
            write_annotation(bench.draft, lessons.checked(labelled, bench.schema(domain)) | signed)
            return bench.draft, None

        self._store.must_exist()
        self._store.change(edit)

    def annotation(self, text: str, domain: str | None = None) -> Annotation | None:
        with self._store.snapshot() as snapshot:
            bench = Bench(snapshot)
            return annotation_of(bench.draft, bench.schema(domain).ontology.iri, text)

    def training_text(
        self, to: str = "jsonl", domain: str | None = None, **extracting: Any
    ) -> lessons.Lessons:
        """The annotated sentences, and those of the decisions as labelled text.

        Those start from an extractor's labels, which `kind`, `model` and `encoder` choose.
        """
        form = form_named(to)
        with self._store.snapshot() as snapshot:
            bench = Bench(snapshot)
            kept = stored_decisions(bench.draft), stored_annotations(bench.draft)
            records, left_out = lessons.lessons_of(bench, *kept, domain, extracting)
        losses = Losses()
        text = written([(each["id"], each) for each in records], form, losses)
        if not isinstance(text, str):
            raise OntokeelError(f"{to} is a folder of files. Export jsonl, and convert that.")
        return lessons.Lessons(text, len(records), [*left_out, *map(str, losses)])

    def export(
        self, path: str | Path, to: str = "jsonl", domain: str | None = None, **extracting: Any
    ) -> lessons.Lessons:
        """Write `training_text` to a file."""
        found = self.training_text(to, domain, **extracting)
        write_text(Path(path), found.text)
        return found

    def _decide(
        self, made: Callable[[Bench], Sequence[Decision]], reviewer: str | None
    ) -> Reviewed:
        name = _reviewer(reviewer)

        def edit(base: Snapshot | None) -> tuple[Draft, Reviewed]:
            bench, time = Bench(base), _now()
            wanted, first = made(bench), last_number(bench.draft) + 1
            refused: list[Fact] = []
            while True:
                signed = [
                    replace(each, reviewer=name, time=time, number=number)
                    for number, each in enumerate(wanted, first)
                ]
                draft, ledger, broken = decide(base, signed)
                vouched = {
                    each.number: Listing(draft).fact(ledger.fact_of(each.accepted[0]))
                    for each in signed
                    if each.accepted
                }
                failing = {n: fact for n, fact in vouched.items() if fact.status != "accepted"}
                if not failing:
                    return draft, Reviewed(signed, refused, broken)
                refused += (replace(f, decided_by=None, decided_at=None) for f in failing.values())
                wanted = [each for each in signed if each.number not in failing]

        self._store.must_exist()
        return self._store.change(edit)


def default_reviewer() -> str:
    # A container may run as a user that has no name.
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "reviewer"


def _reviewer(given: str | None) -> str:
    name = names.plain(typed(given or "")) or default_reviewer()
    if len(name) > _LONGEST_NAME:
        raise OntokeelError(f"A reviewer's name has up to {_LONGEST_NAME} characters.")
    return name


def _in_force(draft: Draft, number: int | None, reviewer: str) -> Decision:
    last = last_number(draft)
    if number is None:
        log = (decision_at(draft, each) for each in range(last, 0, -1))
        own = next((d for d in log if d.reviewer == reviewer and not d.undone_at), None)
        if own is None:
            raise OntokeelError(f"{reviewer} has no decision to undo.")
        return own
    if not 1 <= number <= last:
        raise OntokeelError(f"There is no decision {number}. The log has {last}.")
    if (decision := decision_at(draft, number)).undone_at:
        raise OntokeelError(f"Decision {number} was undone already, by {decision.undone_by}.")
    return decision


def _each(ids: str | Iterable[str]) -> list[str]:
    return [ids] if isinstance(ids, str) else list(dict.fromkeys(ids))


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
