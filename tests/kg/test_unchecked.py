"""Ways in which a wrong statement could get past the shapes without meeting one."""

import pytest

from ontokeel import OntokeelError, validate

PLANT = """
:plant a owl:Ontology .
:Pump a owl:Class . :Tank a owl:Class .
:feeds a owl:ObjectProperty ; rdfs:domain :Pump .
:note a owl:DatatypeProperty .
:bar a owl:DatatypeProperty ; rdfs:domain :Pump ;
    rdfs:range [ owl:onDatatype xsd:decimal ; owl:withRestrictions ( [ xsd:minInclusive 0 ] ) ] .
"""
DATA = "@prefix d: <urn:data:> . d:p a :Pump ; "
SELECT = "SELECT $this {{ $this <http://example.org/{}> ?bar FILTER(?bar > 10) }}"


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (":Tank d:t", "is a class, not a property"),
        ("a :feeds", "is a property, not a class"),
        (':bar "NaN"^^xsd:decimal', "decimal"),
        (':note "2024-01-05"^^xsd:dateTime', "no valid dateTime"),
        (':note "1_0"^^xsd:integer', "no valid integer"),
        (':note "99999999999"^^xsd:int', "no valid int"),
    ],
)
def test_the_gate_and_validate_both_refuse_what_no_shape_would_see(project, statement, reason):
    plant = project.write("plant.ttl", PLANT)
    report = project.load("a.ttl", f"{DATA}:bar 1 ; {statement} .", plant)
    assert (report.quarantined, report.exit_code) == (1, 1)
    assert reason in report.findings[0].result.message
    validation = validate(project.folder / "a.ttl", plant)
    assert validation.exit_code == 1 and reason in validation.render("json")


@pytest.mark.parametrize("is_own", [True, False])
@pytest.mark.parametrize(
    "shape",
    [
        "sh:targetClass :Pump ; sh:path :barr ; sh:maxInclusive 10",
        "sh:targetClass :Pmup ; sh:path :bar ; sh:maxInclusive 10",
        f'sh:targetClass :Pump ; sh:sparql [ sh:select "{SELECT.format("barr")}" ]',
    ],
)
def test_a_shape_that_misspells_a_term_is_refused(project, shape, is_own):
    plant = project.write("plant.ttl", PLANT + f":S {shape} ." * is_own)
    shapes = None if is_own else project.write("s.ttl", f":S {shape} .")
    with pytest.raises(OntokeelError, match=r"Did you mean \S*(bar|Pump)"):
        project.load("a.ttl", f"{DATA}:bar 99 .", plant, shapes=shapes)


def test_a_class_that_is_its_own_shape_is_heeded(project):
    shape = f':Pump a sh:NodeShape, rdfs:Class ; sh:sparql [ sh:select "{SELECT.format("bar")}" ] .'
    plant = project.write("plant.ttl", PLANT + shape)
    assert project.load("a.ttl", f"{DATA}:bar 99 .", plant).quarantined == 1


def test_the_imports_of_shapes_hold_in_the_gate_as_in_validate(project):
    plant = project.write("plant.ttl", PLANT)
    limit = ":more a owl:Ontology . :S sh:targetClass :Pump ; sh:path :bar ; sh:maxInclusive {} ."
    more = project.write("more.ttl", limit.format(10))
    shapes = project.write(
        "rules/s.ttl", ":s owl:imports <../more.ttl> . <../more.ttl> a owl:Ontology ."
    )
    assert project.load("a.ttl", f"{DATA}:bar 99 .", plant, shapes=shapes).quarantined == 1
    assert not validate(project.folder / "a.ttl", shapes=shapes).conforms

    project.write("more.ttl", limit.format(100))
    assert project.load("a.ttl", f"{DATA}:bar 99 .", plant, shapes=shapes).quarantined == 0
    more.unlink()
    with pytest.raises(OntokeelError, match=r"imports .* which is not here"):
        project.load("a.ttl", f"{DATA}:bar 99 .", plant, shapes=shapes)


def test_a_warning_does_not_hide_that_shapes_matched_nothing(project):
    wish = ":Pump rdfs:subClassOf [ owl:onProperty :feeds ; owl:minCardinality 1 ] ."
    plant = project.write("plant.ttl", PLANT + wish)
    shapes = project.write("s.ttl", ":S sh:targetClass :Tank ; sh:nodeKind sh:IRI .")
    assert project.load("a.ttl", f"{DATA}:bar 1 .", plant, shapes=shapes).exit_code == 1


def test_a_rule_of_n3_states_no_fact(project):
    rule = project.write(
        "a.n3", "@prefix : <http://example.org/> . { :z a :Pump } => { :z a :Tank } ."
    )
    report = project.graph.load(rule, project.write("plant.ttl", PLANT))
    assert report.exit_code == 2 and "formulas" in report.skipped[0].reason


@pytest.mark.parametrize("other", ["a", "new", "zinc", "spare"])
def test_a_decision_stays_with_its_blank_node_when_the_file_gains_another(project, other):
    plant, pump = project.write("plant.ttl", PLANT), '[] a :Pump ; rdfs:label "{}" ; :bar 5 . '
    project.load("a.ttl", pump.format("old"), plant)
    project.graph.review.reject(next(f.id for f in project.graph.facts() if f.predicate == "bar"))
    project.load(
        "a.ttl", pump.format(other) + pump.format("old").replace("5", "5 ; a :Tank"), plant
    )
    assert (project.facts("rejected"), project.facts()) == ({"old bar 5"}, {f"{other} bar 5"})


def test_a_shapes_query_may_name_an_individual_of_the_data(project):
    query = "SELECT $this { $this <http://example.org/feeds> <http://example.org/tankA> }"
    shapes = project.write(
        "s.ttl", f':S sh:targetClass :Pump ; sh:sparql [ sh:select "{query}" ] .'
    )
    plant = project.write("plant.ttl", PLANT)
    assert project.load("a.ttl", f"{DATA}:feeds :tankA .", plant, shapes=shapes).quarantined == 1
