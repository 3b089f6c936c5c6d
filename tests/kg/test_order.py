"""The graph follows from the documents in the store, however they got there."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pyoxigraph as ox
import pyshacl
import pytest
from rdflib import Graph

from kg.decisions import last_number, stored_decisions
from kg.draft import Draft
from kg.errors import OntokeelError
from kg.facts import STATUSES, Evidence, Named, Proposal, Source, Value
from kg.listing import Listing
from kg.rulebook import domain_of
from kg.shapes_from_owl import shapes_from_owl
from kg.update import decide, rebuilt, update
from kg.vocabulary import PREFIXES
from ontokeel.review.bench import Bench, Wording
from ontokeel.review.entities import merging, splitting

FC = "https://w3id.org/ontokeel/flight-control#"
NOW = "2024-05-06T07:08:09Z"
LONG_FORMS = ["power control unit", "pitch control unit", "left power control unit"]
NAMES = [*LONG_FORMS, "PCU", "PCU 1", "PCUs", "rudder", "Rudder", "left rudder", "valve", "rod"]
CLASSES = ["Equipment"] * 6 + ["Power", "Computer", "Function"]
RELATIONS = ["consistOf"] * 4 + ["partOf", "locateOn", "connectTo", "control", "achieve"]


def random_source(name, random):
    scope = random.choice(["", "", "", "A320"])

    def named(texts=NAMES):
        return Named(random.choice(texts), FC + random.choice(CLASSES), "flight-control", scope)

    def loaded():
        return random.choice(
            ["urn:a", "urn:b", "https://w3id.org/ontokeel/id/flight-control/-/rod"]
        )

    def statement():
        return random.choice(
            [(named(), FC + random.choice(RELATIONS), named())] * 8
            + [
                (named(LONG_FORMS), FC + "acronym", Value("PCU")),
                (loaded(), PREFIXES["rdf"] + "type", FC + random.choice(CLASSES)),
                (loaded(), FC + random.choice(RELATIONS), loaded()),
            ]
        )

    proposals = []
    for start in range(random.randint(1, 9)):
        confidence = random.choice([0.6, 0.9, 0.9, 1.0])
        evidence = Evidence(
            name, 1, start, start + 1, "x", random.choice([None, "A"]), "test", confidence
        )
        proposals.append(Proposal(*statement(), evidence, certain=confidence > 0.7))
    return Source(name, proposals)


def applied(store, domain, new=(), removed=()):
    return committed(update(store, new, removed, domain)[0])


def committed(draft):
    going, coming = draft.changes()
    store = draft.base or ox.Store()
    for quad in going:
        store.remove(quad)
    store.extend(coming)
    return store


def public(store):
    return store.dump(format=ox.RdfFormat.N_TRIPLES, from_graph=ox.DefaultGraph()).decode()


def without_reasons(store):
    """A fact that loses two conflicts may be given the reason of either."""
    return {line for line in public(store).splitlines() if "#reason>" not in line}


@pytest.fixture(scope="module")
def domain(schema):
    return domain_of(schema.ontology, [])


@pytest.mark.parametrize("seed", range(25))
def test_any_history_gives_the_graph_of_one_run_and_that_graph_conforms(seed, domain, schema):
    random = Random(seed)
    store, documents = None, {}
    for _ in range(10):
        name = random.choice("abcdef")
        if name in documents and random.random() < 0.4:
            del documents[name]
            store = applied(store, domain, removed=[name])
        else:
            documents[name] = random_source(name, random)
            store = applied(store, domain, [documents[name]])

    at_once = applied(None, domain, list(documents.values()))
    assert without_reasons(store) == without_reasons(at_once)
    assert all(fact.reasons for fact in Listing(Draft(store)).facts("quarantined"))

    shapes = sum(schema.ontology.shapes.values(), shapes_from_owl(schema))
    conforms, _, text = pyshacl.validate(
        Graph().parse(data=public(store), format="nt"), shacl_graph=shapes
    )
    assert conforms, text

    emptied = applied(store, domain, removed=list(documents))
    assert set(emptied) == set(applied(None, domain))


def random_decision(store, random):
    bench = Bench(store)
    facts = [f for status in STATUSES for f in bench.listing.facts(status)]
    in_force = [each for each in stored_decisions(bench.draft) if not each.undone_at]
    if in_force and random.random() < 0.2:
        return replace(random.choice(in_force), undone_by="B", undone_at=NOW)
    fact, (one, other) = random.choice(facts).id, random.sample(NAMES, 2)
    made = random.choice(
        [
            *[lambda: bench.accepting(fact), lambda: bench.rejecting(fact)] * 2,
            lambda: bench.editing(fact, Wording(subject_class=random.choice(CLASSES))),
            lambda: bench.adding(Wording(one, "consistOf", other, "Equipment"), None, ""),
            *[lambda: merging(bench, one, other, ""), lambda: splitting(bench, one, "")] * 2,
        ]
    )()
    return replace(made, reviewer="A", time=NOW, number=last_number(bench.draft) + 1)


@pytest.mark.parametrize("seed", range(25))
def test_any_history_with_decisions_gives_the_graph_that_is_gated_afresh(seed, domain):
    random = Random(seed)
    store = applied(None, domain, [random_source(name, random) for name in "abc"])
    for _ in range(25):
        if random.random() < 0.3:
            store = applied(store, domain, [random_source(random.choice("abcd"), random)])
            continue
        with suppress(OntokeelError):
            store = committed(decide(store, [random_decision(store, random)])[0])
    assert stored_decisions(Draft(store))
    assert without_reasons(store) == without_reasons(committed(rebuilt(Draft(store))))
