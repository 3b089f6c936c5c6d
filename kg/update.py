"""One change to a store: documents or decisions go in or out, through the gate."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import pyoxigraph as ox

from kg import sources
from kg.annotations import stored_annotations, write_annotation
from kg.candidates import Candidate
from kg.decisions import Decision, stored_decisions
from kg.domains import Domain, in_place_of, remember, stored_domains
from kg.draft import Draft, Snapshot
from kg.facts import Fact, Finding, Outcome, Result, Source
from kg.gate import Gate
from kg.ledger import Ledger
from kg.listing import Listing, reading_order
from kg.rulebook import extra_targets, rulebook_of
from kg.terms import from_text
from kg.vocabulary import OK, RDF


def update(
    base: Snapshot | None,
    new: Sequence[Source] = (),
    removed: Collection[str] = (),
    domain: Domain | None = None,
    keep_extra_shapes: bool = True,
    unchanged: Collection[str] = (),
) -> tuple[Draft, Outcome]:
    """Draft the store as it will be. If a domain has changed, all its facts are gated anew.

    The outcome is that of the new documents and the `unchanged` ones.
    """
    draft = Draft(base)
    stored = {each.iri: each for each in stored_domains(draft)}
    entering, decided = list(new), list[Decision]()
    if domain is not None:
        known = stored.get(domain.iri)
        if keep_extra_shapes:
            domain = in_place_of(stored.values(), domain)[-1]
        stored[domain.iri] = domain
        if not known or (known.digest, known.extra_digest) != (domain.digest, domain.extra_digest):
            replaced = {*removed, *(source.document for source in new)}
            entering += [
                old for old in sources.stored_sources(draft) if old.document not in replaced
            ]
            decided, draft = stored_decisions(draft), _started_anew(draft, stored.values())
        elif domain.location not in ("", known.location):
            remember(draft, [replace(known, location=domain.location)])

    # The run's own domain comes last, so that its version of a shared file of shapes holds.
    rulebook = rulebook_of(sorted(stored.values(), key=lambda each: each is domain))
    ledger = Ledger(draft, rulebook)
    gate = Gate(draft, ledger, rulebook)
    standing = gate.settle(ledger.replace(entering, removed, decided))

    own = _facts_of(draft, [*unchanged, *(source.document for source in new)])
    before = Draft(base)
    displaced = [
        fact
        for node in gate.judged - own.keys()
        if (fact := Candidate.at(draft, node)).results and Candidate.at(before, node).is_accepted
    ]
    outcome = _outcome(draft, gate, list(own.values()), displaced, standing)
    if domain and not keep_extra_shapes and not any(each.fact for each in outcome.findings):
        is_idle = any(not any(map(gate.has_targets, file)) for file in extra_targets(domain))
        outcome = replace(outcome, has_idle_shapes=is_idle)
    return draft, outcome


def decide(
    base: Snapshot | None, decisions: Sequence[Decision]
) -> tuple[Draft, Ledger, list[Fact]]:
    """Draft the store with decisions made or undone. Also gives the facts newly broken."""
    draft, before = Draft(base), Draft(base)
    rulebook = rulebook_of(stored_domains(draft))
    ledger = Ledger(draft, rulebook)
    gate = Gate(draft, ledger, rulebook)
    gate.settle(ledger.replace((), (), decisions))
    listing = Listing(draft)
    broken = (
        listing.fact(node)
        for node in gate.judged
        if Candidate.at(draft, node).results and not Candidate.at(before, node).results
    )
    return draft, ledger, sorted(broken, key=reading_order)


def rebuilt(old: Draft) -> Draft:
    """A whole new store, gated afresh from another's domains, proposals and decisions."""
    domains = list(stored_domains(old))
    draft, rulebook = _started_anew(old, domains), rulebook_of(domains)
    ledger = Ledger(draft, rulebook)
    touched = ledger.replace(list(sources.stored_sources(old)), (), stored_decisions(old))
    Gate(draft, ledger, rulebook).settle(touched)
    return draft


def regated(base: Snapshot, domain: Domain) -> Snapshot:
    """The store as it would be under a version of one of its domains. Nothing is written."""
    draft, _ = update(base, domain=domain)
    return base if draft.base is not None else draft.changes()[1]


def _started_anew(old: Draft, domains: Iterable[Domain]) -> Draft:
    draft = Draft()
    remember(draft, sorted(domains, key=lambda domain: domain.iri))
    for annotation in stored_annotations(old):
        write_annotation(draft, annotation)
    return draft


def _facts_of(draft: Draft, documents: Iterable[str]) -> dict[ox.NamedNode, Candidate]:
    return {
        fact: Candidate.at(draft, fact)
        for name in documents
        for evidence in sources.evidence_of(draft, name)
        for fact in draft.subjects(OK.evidence, evidence)
    }


def _outcome(
    draft: Draft,
    gate: Gate,
    own: list[Candidate],
    displaced: list[Candidate],
    standing: list[Result],
) -> Outcome:
    entities = {
        end
        for subject, predicate, value in (candidate.statement for candidate in own)
        for end in ((subject,) if predicate == RDF.type else (subject, value))
        if isinstance(end, ox.NamedNode)
    }
    listing = Listing(draft)
    quarantined = [each for each in own if each.status == "quarantined"]
    held = [(listing.fact(each.node), each.results) for each in quarantined + displaced]
    held.sort(key=lambda pair: reading_order(pair[0]))

    def finding(result: Result, fact: Fact | None = None) -> Finding:
        label = listing.label(from_text(result.focus)) if result.focus[0] == "<" else result.focus
        return Finding(result, label, fact)

    return Outcome(
        counts=Counter(each.status for each in own),
        checked=len(entities),
        findings=[
            *(finding(result, fact) for fact, results in held for result in results),
            *map(finding, [*standing, *sorted(gate.advice(entities))]),
        ],
        uncertain=[fact for fact, results in held if not results],
        displaced=len(displaced),
    )
