import pytest
from pyshacl.entrypoints import meta_validate
from rdflib import OWL, RDF, RDFS, SKOS

from kg.imports import BASE
from kg.schema import Schema
from kg.shapes_from_owl import shapes_from_owl
from ontokeel import OntokeelError

ITEMS = {"System", "Equipment", "Computer", "Power"}


def test_every_term_of_ours_has_a_label_a_definition_and_an_example(schema):
    kinds = (OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)
    terms = {
        term
        for kind in kinds
        for term in schema.graph.subjects(RDF.type, kind)
        if term.startswith(BASE)
    }
    wanted = (RDFS.label, SKOS.definition, SKOS.example)
    assert len(terms) > 40
    assert [term for term in terms if not all(schema.texts(term, each) for each in wanted)] == []


def test_flight_control_relates_the_published_classes(schema):
    assert set(schema.classes) == ITEMS | {"Function"}
    assert {
        name: (set(each.heads), set(each.tails)) for name, each in schema.relations.items()
    } == {
        "consistOf": (ITEMS, ITEMS),
        "control": (ITEMS - {"Power"}, ITEMS - {"Computer"} | {"Function"}),
        "achieve": (ITEMS, {"Function"}),
        "sendMsgTo": (ITEMS - {"Power"}, ITEMS),
        "connectTo": (ITEMS, ITEMS),
        "locateOn": (ITEMS - {"System"}, ITEMS),
        "drive": (ITEMS - {"Computer"}, ITEMS - {"Computer"}),
        "acronym": (ITEMS | {"Function"}, set()),
    }


def test_the_bundled_shapes_are_well_formed(schema):
    conforms, _, text = meta_validate(
        sum(schema.ontology.shapes.values(), shapes_from_owl(schema)), inference="none"
    )
    assert conforms, text


def test_a_users_ontology_extracts_by_its_labels_with_no_python(project):
    ontology = project.write(
        "plant.ttl",
        """:Pump a owl:Class . :StorageTank a owl:Class ; skos:altLabel "tank" .
           :feeds a owl:ObjectProperty ; rdfs:domain :Pump ; rdfs:range :StorageTank .""",
    )
    project.extract(
        "a.txt", "The booster pump feeds the main tank. The tank feeds the pump.", ontology
    )
    assert project.facts() == {"booster pump feeds main tank"}


def test_an_ontology_that_imports_the_bundled_one_gets_its_model_and_shapes(project):
    ontology = project.write(
        "mine.ttl", f"<urn:mine> a owl:Ontology ; owl:imports <{BASE}flight-control> ."
    )
    text = "A hydraulic actuator drives the rudder."
    project.extract("a.txt", text)
    project.extract("b.txt", text, ontology, extractor="hybrid")
    [fact] = project.graph.facts()
    assert (str(fact), len(fact.evidence)) == ("hydraulic actuator drive rudder", 2)


@pytest.mark.parametrize(
    ("turtle", "cause"),
    [
        (":A a owl:Class ;; oops", r"bad\.ttl:10: this is not well-formed"),
        (":A a owl:Class ; rdfs:subclassOf :B .", r"bad\.ttl:10: .* Did you mean rdfs:subClassOf"),
        (":Valve a owl:Class . :feeds rdfs:range :Valv .", r"bad\.ttl:10: .* Did you mean :Valve"),
        (":A a owl:Class ; rdfs:disjointWith :A .", "Did you mean owl:disjointWith"),
        (":a :b :c .", "declares no class"),
    ],
)
def test_a_faulty_ontology_is_named_with_its_cause(project, turtle, cause):
    with pytest.raises(OntokeelError, match=cause):
        Schema.load(project.write("bad.ttl", turtle))


def test_a_mistyped_domain_gets_a_suggestion():
    with pytest.raises(OntokeelError, match="Did you mean flight-control"):
        Schema.load("flightcontrol")


def test_ontologies_with_a_common_last_name_keep_their_entities_apart(project):
    iris = ["http://acme.example/hydraulics/ontology/1.0", "http://acme.example/fleet/747"]
    files = (project.write("o.ttl", f"<{iri}> a owl:Ontology . :Bus a owl:Class .") for iri in iris)
    assert [Schema.load(file).name for file in files] == ["hydraulics-ontology", "747"]
