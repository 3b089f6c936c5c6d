"""`validate` gives just what pySHACL alone gives, on random shapes and graphs."""

from collections import Counter
from random import Random

import pyshacl
import pytest
from rdflib import SH, Graph

from kg.ontology import read_graph
from kg.terms import from_rdflib
from ontokeel import validate

NODES = [f":n{n}" for n in range(7)]
LITERALS = [
    '"a"',
    '"ab"@en',
    '"b"@en',
    '"c"@zh',
    "1",
    "7",
    "2.5",
    '"x"^^xsd:integer',
    '"01"^^xsd:int',
    '" y  z"^^xsd:token',
]
PROPERTIES, CLASSES = [":p", ":q", ":r"], [":A", ":B", ":C"]
QUERIES = [
    "$this <http://example.org/p> ?x FILTER (?x)",
    "$this <http://example.org/p> ?x FILTER (BOUND($currentShape))",
    "$this <http://example.org/p> ?x OPTIONAL { ?x <http://example.org/q> ?y "
    "OPTIONAL { $this <http://example.org/r> ?y } } FILTER (BOUND(?y))",
    "$this <http://example.org/p> ?x . ?y <http://example.org/q> ?x FILTER (?y != $this)",
    "$this <http://example.org/r> ?x OPTIONAL { ?x <http://example.org/p> ?y } FILTER (!BOUND(?y))",
    "FILTER NOT EXISTS { $this <http://example.org/q> ?x }",
    "?x <http://example.org/q> ?y OPTIONAL { $this <http://example.org/p> ?x } FILTER (?x = $this)",
]


def path(random, depth=2):
    if not depth or random.random() < 0.5:
        return random.choice(PROPERTIES)
    one, two = path(random, depth - 1), path(random, depth - 1)
    kinds = ["zeroOrMorePath", "oneOrMorePath", "zeroOrOnePath"]
    kinds += ["inversePath"] * ("(" not in one)
    return random.choice(
        [f"( {one} {two} )", f"[ sh:alternativePath ( {one} {two} ) ]"]
        + [f"[ sh:{kind} {one} ]" for kind in kinds]
    )


def constraint(random, depth, has_path):
    pick = random.choice

    def inner():
        return f"[ {body(random, depth - 1, random.random() < 0.5)} ]"

    options = [
        lambda: f"sh:class {pick(CLASSES)}",
        lambda: f"sh:nodeKind sh:{pick(['IRI', 'Literal', 'BlankNodeOrIRI', 'IRIOrLiteral'])}",
        lambda: f"sh:datatype xsd:{pick(['string', 'integer', 'int'])}",
        lambda: f"sh:in ( {' '.join(random.sample(NODES + LITERALS, 9))} )",
        lambda: f"sh:hasValue {pick(NODES + LITERALS)}",
        lambda: f"sh:{pick(['disjoint', 'equals'])} {pick(PROPERTIES)}",
        lambda: pick(["sh:minInclusive 2", "sh:maxLength 1", 'sh:pattern "^A" ; sh:flags "i"']),
        lambda: 'sh:languageIn ( "en" )',
        lambda: f'sh:sparql [ sh:select "SELECT $this WHERE {{ {pick(QUERIES)} }}" ]',
    ]
    if has_path:
        options += [lambda: f"sh:{pick(['min', 'max'])}Count {random.randint(0, 2)}"] * 2
        options += [lambda: "sh:uniqueLang true"]
    if depth:
        options += [
            lambda: f"sh:not {inner()}",
            lambda: f"sh:node [ {body(random, depth - 1, False)} ]",
        ]
        options += [lambda: f"sh:{pick(['or', 'and', 'xone'])} ( {inner()} {inner()} )"] * 2
        options += [lambda: f"sh:property [ {body(random, depth - 1, True)} ]"] * 2
    if depth and has_path:
        options += [
            lambda: f"sh:qualifiedValueShape {inner()} ; sh:qualified{pick(['Min', 'Max'])}Count 1"
        ]
    return pick(options)()


def body(random, depth, has_path):
    return f"sh:path {path(random)} ; " * has_path + constraint(random, depth, has_path)


@pytest.mark.parametrize("seed", range(40))
def test_the_results_are_pyshacls(project, seed):
    random = Random(seed)
    values = [*NODES * 2, "_:b", *(LITERALS if seed % 2 else LITERALS[:4])]
    lines = [f"{node} a {random.choice(CLASSES)} ." for node in random.choices(NODES, k=7)]
    lines += [
        f"{random.choice(NODES)} {random.choice(PROPERTIES)} {random.choice(values)} ."
        for _ in range(22)
    ]
    data = project.write("data.ttl", "\n".join([":B rdfs:subClassOf :A .", *lines]))
    targets = ["targetClass :A", "targetSubjectsOf :p", "targetObjectsOf :q", "targetNode :n0, :n9"]
    shapes = (f":S{n} sh:{random.choice(targets)} ; {body(random, 2, n % 2)} ." for n in range(12))
    shapes = project.write("shapes.ttl", "\n".join(shapes))

    graphs = [read_graph(each)[0] + Graph() for each in (data, shapes)]
    report = pyshacl.validate(graphs[0], shacl_graph=graphs[1])[1]
    results = report.objects(None, SH.result)
    parts = (SH.focusNode, SH.sourceConstraintComponent)
    theirs = Counter(tuple(plain(from_rdflib(report.value(r, p))) for p in parts) for r in results)
    ours = (each.result for each in validate(data, shapes=shapes).findings)
    assert Counter((plain(each.focus), each.constraint) for each in ours) == theirs != Counter()


def test_a_token_with_odd_white_space_is_checked(project):
    lines = [f':n{n} :p "x"^^xsd:token .' for n in range(50)]
    data = project.write("data.ttl", "\n".join([*lines, ':odd :p " y  z"^^xsd:token .']))
    shape = ':S sh:targetSubjectsOf :p ; sh:path :p ; sh:pattern "^x" .'
    assert len(validate(data, shapes=project.write("shapes.ttl", shape)).findings) == 1


def test_the_inverse_of_a_sequence_starts_from_its_end(project):
    data = project.write("data.ttl", ":a :p :b . :b :q :c .")
    shape = "sh:targetNode :c ; sh:path [ sh:inversePath ( :p :q ) ] ; sh:maxCount 0"
    assert validate(data, shapes=project.write("shapes.ttl", f":S {shape} .")).exit_code == 1


def plain(term):
    return "_:" if str(term).startswith("_:") else str(term)
