import pytest

from ontokeel import ontology_shapes, validate

TERMS = """
:A a owl:Class . :B a owl:Class . :C a owl:Class .
:p a owl:ObjectProperty . :q a owl:ObjectProperty . :d a owl:DatatypeProperty .
"""


def restriction(said):
    return f"[ a owl:Restriction ; {said} ]"


@pytest.mark.parametrize(
    ("axiom", "sound", "broken"),
    [
        (":p rdfs:domain [ owl:unionOf ( :A :B ) ]", ":x a :B ; :p :y", ":x a :C ; :p :y"),
        (":p rdfs:range [ owl:intersectionOf ( :A :B ) ]", ":x :p [ a :A, :B ]", ":x :p [ a :A ]"),
        (":p rdfs:range [ owl:oneOf ( :i :j ) ]", ":x :p :i", ":x :p :k"),
        (":q owl:inverseOf :p . :p rdfs:range :A", ":x a :A ; :q :y", ":x a :B ; :q :y"),
        (":q rdfs:subPropertyOf :p . :p rdfs:range :A", ":x :q [ a :A ]", ":x :q [ a :B ]"),
        (":p a owl:SymmetricProperty ; rdfs:domain :A", ":x a :A ; :p [ a :A ]", ":x a :A ; :p :y"),
        (":p rdfs:range :A . :i a :A", ":x :p :i", ":x :p :j"),
        (
            ":p rdfs:range :A . :B owl:equivalentClass [ owl:intersectionOf ( :A :C ) ]",
            ":x :p [ a :B ]",
            ":x :p [ a :C ]",
        ),
        (":p rdfs:range :A . :A owl:disjointUnionOf ( :B :C )", ":x :p [ a :B ]", ":x a :B, :C"),
        (":A owl:disjointWith [ owl:unionOf ( :B :C ) ]", ":x a :A", ":x a :A, :C"),
        (
            ":d rdfs:range [ owl:onDatatype xsd:string ;"
            " owl:withRestrictions ( [ xsd:length 2 ] ) ]",
            ':x :d "ab"',
            ':x :d "abc"',
        ),
        (":d rdfs:range xsd:gYear", ':x :d "2024"^^xsd:gYear', ':x :d "soon"^^xsd:gYear'),
        (":d rdfs:range xsd:nonNegativeInteger", ":x :d 3", ":x :d -3"),
        (":d rdfs:range xsd:decimal", ':x :d "3"^^xsd:int', ':x :d "three"'),
        (
            ":d rdfs:range [ owl:onDatatype xsd:integer ;"
            " owl:withRestrictions ( [ xsd:maxInclusive 9 ] ) ]",
            ":x :d 9",
            ":x :d 10",
        ),
        (
            ':d rdfs:range [ owl:onDatatype xsd:string ; owl:withRestrictions ( [ xsd:pattern "B-\\\\d+" ] ) ]',  # noqa: E501
            ':x :d "B-12"',
            ':x :d "AB-12"',
        ),
        (
            f":A rdfs:subClassOf {restriction('owl:onProperty :p ; owl:allValuesFrom :B')}",
            ":x a :A ; :p [ a :B ]",
            ":x a :A ; :p [ a :C ]",
        ),
        (
            ":A rdfs:subClassOf "
            + restriction("owl:onProperty [ owl:inverseOf :p ] ; owl:maxCardinality 1"),
            ":x a :A . :y :p :x",
            ":x a :A . :y :p :x . :z :p :x",
        ),
    ],
)
def test_an_axiom_is_enforced_alike_by_the_gate_and_by_validate(project, axiom, sound, broken):
    ontology = project.write("o.ttl", f"{TERMS} {axiom} .")
    for data, exit_code in [(sound, 0), (broken, 1)]:
        assert project.load("a.ttl", f"{data} .", ontology).exit_code == exit_code
        assert validate(project.folder / "a.ttl", ontology).exit_code == exit_code


def test_an_axiom_that_gives_no_shape_is_listed(project):
    inner = restriction("owl:onProperty :q ; owl:hasValue :i")
    nested = restriction(f"owl:onProperty :p ; owl:someValuesFrom {inner}")
    ontology = project.write(
        "o.ttl",
        f"""{TERMS} :p a owl:TransitiveProperty ; owl:propertyChainAxiom ( :q :q ) .
            :A rdfs:subClassOf :B, {nested} . :q rdfs:range :A .""",
    )
    assert ontology_shapes(ontology).unshaped == [
        "'a' is a kind of what 'p' some (what 'q' value 'i')",
        "'p' follows from the chain 'q', 'q'",
        "'p' is transitive",
    ]


def test_the_printed_shapes_validate_as_the_ontology_does(project):
    shapes = project.write("s.txt", ontology_shapes("flight-control").turtle)
    data = project.write("a.ttl", ":x a fc:Function ; fc:drive :y . :y a fc:Equipment .")
    by_shapes, by_domain = validate(data, shapes=shapes), validate(data, "flight-control")
    assert [each.result for each in by_shapes.findings] == [r.result for r in by_domain.findings]
    assert len(by_domain.findings) == 1
