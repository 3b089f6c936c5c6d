"""Whatever Protégé saves is read, offline."""

import pytest
from rdflib import Graph
from rdflib.compare import isomorphic

from kg.ontology import read_graph, read_ontology
from kg.owl import axioms_of
from kg.schema import Axioms, Schema
from kg.shapes_from_owl import generated_shapes
from ontokeel import OntokeelError, check_ontology, ontology_shapes
from tests.conftest import PREFIXES

horned = pytest.importorskip("pyhornedowl")

RDF_XML = """<?xml version="1.0"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <owl:Class rdf:about="{iri}">
    <rdfs:label>{label}</rdfs:label>
  </owl:Class>
{end}"""
OWL_XML = """<?xml version="1.0"?>{doctype}
<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/o" ontologyIRI="http://example.org/o">
  <Declaration><Class IRI="{iri}"/></Declaration>
  <Declaration><{kind} IRI="#Tank"/></Declaration>
</Ontology>"""


def rdf_xml(doctype="", iri="http://example.org/o#Pump", label="pump", end="</rdf:RDF>"):
    return RDF_XML.format(doctype=doctype, iri=iri, label=label, end=end)


def owl_xml(doctype="", iri="#Pump", kind="Class"):
    return OWL_XML.format(doctype=doctype, iri=iri, kind=kind)


def essence(path):
    schema = Schema.load(path)
    axioms = {axiom.in_words(schema.graph, str) for axiom in axioms_of(schema.graph)}
    return schema.classes, schema.relations, axioms, [s.iri for s in generated_shapes(schema)]


@pytest.mark.parametrize("syntax", ["owx", "omn", "xml", "turtle", "json-ld", "nt"])
def test_an_ontology_gives_one_schema_in_each_syntax_though_all_are_named_owl(
    data, tmp_path, syntax
):
    original = data / "ontologies/pizza/functional/pizza-edit.owl"
    if syntax in ("owx", "omn"):
        text = horned.open_ontology_from_file(str(original), "ofn").save_to_string(syntax)
    else:
        text = read_graph(original)[0].serialize(format=syntax)
    (tmp_path / "pizza.owl").write_text(text, encoding="utf-8")
    assert essence(tmp_path / "pizza.owl") == essence(original)


@pytest.mark.parametrize(
    ("name", "classes", "imports"),
    [
        ("pizza/rdfxml/pizza.owl", 99, 0),
        ("pizza/owlxml/pizza.owl", 68, 0),
        ("iof/maintenance/Maintenance.rdf", 20, 3),
        ("fmea/asset.ttl", 24, 3),
        ("w3c/ssn.ttl", 11, 1),
        ("w3c/sosa.ttl", 16, 0),
        ("w3c/prov-o.ttl", 31, 0),
        ("w3c/oa.ttl", 21, 0),
        ("w3c/org.ttl", 9, 0),
        ("w3c/skos.rdf", 4, 0),
        ("cim/IEC61970-600-2_CGMES_3_0_0_RDFS2020_EQ.rdf", 210, 0),
    ],
)
def test_a_real_ontology_loads_with_its_imports_and_gives_shapes(data, name, classes, imports):
    schema = Schema.load(data / "ontologies" / name)
    assert (len(schema.classes), len(schema.ontology.files) - 1) == (classes, imports)
    assert schema.ontology.missing == []
    shapes = ontology_shapes(data / "ontologies" / name)
    assert len(Graph().parse(data=shapes.turtle)) > shapes.shapes > 0


def test_missing_imports_are_named_and_fail_the_check_and_the_run(data, project):
    oeo = data / "ontologies/oeo/oeo-shared.omn"
    checked = check_ontology(oeo, reasoner=False)
    missing = [each for each in checked.results if "which is not here" in each.message]
    assert (checked.exit_code, len(missing), checked.classes) == (1, 8, 68)
    report = project.extract("a.txt", "The organisation has the author.", oeo)
    assert (report.exit_code, len(report.skipped)) == (1, 8)


@pytest.mark.parametrize(
    "entry",
    [
        '<uri name="http://example.org/parts" uri="lib/my%20parts.owl"/>',
        '<uri name="http://example.org/parts" uri="file:/C:/Users/x/parts.owl"/>'
        '<group xml:base="lib/"><uri name="http://example.org/parts/" uri="my parts.owl"/></group>',
        r'<uri name="duplicate:http://example.org/parts" uri="lib\my parts.owl"/>',
    ],
)
def test_an_import_is_found_through_the_catalog(project, entry):
    project.write("lib/my parts.owl", rdf_xml())
    namespace = "urn:oasis:names:tc:entity:xmlns:xml:catalog"
    project.write("catalog-v001.xml", f'<catalog xmlns="{namespace}">{entry}</catalog>')
    own = project.write(
        "o.ttl", "<urn:o> a owl:Ontology ; owl:imports <http://example.org/parts> ."
    )
    assert [file.name for file in read_ontology(own).files] == ["o.ttl", "my parts.owl"]


def test_imports_may_form_a_cycle(project):
    project.write("b.ttl", "<urn:b> a owl:Ontology ; owl:imports <a.ttl> . :B a owl:Class .")
    own = project.write("a.ttl", "<urn:a> a owl:Ontology ; owl:imports <urn:b> . :A a owl:Class .")
    assert [file.name for file in read_ontology(own).files] == ["a.ttl", "b.ttl"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rdf_xml(end=""), r":7: this is not well-formed XML"),
        (rdf_xml(iri="http://example.org/a b"), r":4: this is not well-formed RDF/XML"),
        (owl_xml(kind="Clas"), r":4: this is not well-formed OWL/XML: Unknown Entity"),
        ("Prefix(:=<urn:o#>)\nOntology(<urn:o>\nDeclaration(Clas(:A))\n)", r":3: .*functional"),
        ("Prefix: : <urn:o#>\nOntology: <urn:o>\nClass: A\n  SubClassOf: some B\n", r":4: .*Manch"),
        (f"{PREFIXES}:A a owl:Class", r":10: this is not well-formed Turtle"),
    ],
)
def test_a_syntax_error_gives_file_line_and_cause(project, text, cause):
    with pytest.raises(OntokeelError, match=rf"bad\.owl{cause}"):
        Schema.load(project.write("bad.owl", text))


@pytest.mark.parametrize("written", [rdf_xml, owl_xml])
def test_xml_entities_are_expanded_but_read_no_file(project, written):
    inner = written('<!DOCTYPE r [<!ENTITY o "http://example.org/o#">]>', "&o;Pump")
    assert "Pump" in Schema.load(project.write("inner.owl", inner)).classes
    secret = project.write("secret.txt", "hunter2").as_uri()
    outer = written(f'<!DOCTYPE r [<!ENTITY o SYSTEM "{secret}">]>').replace("\n  <", "&o;<", 1)
    with pytest.raises(OntokeelError, match="never read"):
        Schema.load(project.write("outer.owl", outer))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_xml_is_read_in_the_encoding_that_it_has(tmp_path, encoding):
    (tmp_path / "a.owl").write_text(rdf_xml(label="泵"), encoding=encoding)
    (tmp_path / "b.owl").write_text(rdf_xml(label="泵"), encoding="utf-8")
    assert isomorphic(*(read_graph(tmp_path / name)[0] for name in ("a.owl", "b.owl")))


@pytest.mark.parametrize(
    "text",
    [
        "Prefix(:=<urn:o#>) Ontology(<urn:o> Declaration(Class(:A)) DisjointClasses(:A :B :C))",
        "Prefix: : <urn:o#>\nOntology: <urn:o>\nClass: A\nDisjointClasses: A, B, C\n",
    ],
)
def test_a_disjoint_group_keeps_each_pair(project, text):
    assert len(Axioms(read_graph(project.write("a.owl", text))[0]).disjoint_pairs) == 3


def test_owl_xml_may_have_an_empty_literal_and_iris_that_go_on_from_its_base(project):
    comment = '<AnnotationProperty IRI="http://example.org/note"/><IRI>/Pump</IRI><Literal/>'
    text = owl_xml(iri="/Pump").replace(
        "</Ont", f"<AnnotationAssertion>{comment}</AnnotationAssertion></Ont"
    )
    assert Schema.load(project.write("a.owl", text)).classes["Pump"] == "http://example.org/o/Pump"


def test_a_file_that_only_imports_extracts_what_it_imports(project):
    project.write(
        "parts.ttl", ":Pump a owl:Class . <urn:other#Pump> a owl:Class . :Tank a owl:Class ."
    )
    assert set(
        Schema.load(project.write("all.ttl", "<urn:all> owl:imports <parts.ttl> .")).classes
    ) == {"Pump", "Tank"}
    assert set(Schema.load(project.folder / "parts.ttl").classes) == {
        ":Pump",
        "<urn:other#Pump>",
        "Tank",
    }


def test_opaque_iris_extract_by_their_labels_in_each_language(project):
    ontology = project.write(
        "plant.ttl",
        """:X_1 a owl:Class ; rdfs:label "pump"@en, "泵"@zh .
           :X_2 a owl:Class ; rdfs:label "tank"@en, "油箱"@zh .
           :X_3 a owl:ObjectProperty ; rdfs:label "feeds"@en, "供给"@zh ;
               rdfs:domain :X_1 ; rdfs:range :X_2 .""",
    )
    project.extract("a.txt", "The pump feeds the tank.\n\n燃油泵供给左侧油箱。", ontology)
    assert project.facts() == {"pump X_3 tank", "燃油泵 X_3 左侧油箱"}


@pytest.mark.parametrize(
    ("head", "opening", "inner", "closing"),
    [
        ("Ontology(SubClassOf(owl:Nothing ", "ObjectComplementOf(", "owl:Thing", ")"),
        ("Ontology: Class: owl:Nothing SubClassOf: ", "not (", "owl:Thing", ")"),
        ("", '{"urn:p":', "1", "}"),
        ("<urn:s> <urn:p> ", "<<( <urn:s> <urn:p> ", "1", " )>>"),
    ],
)
def test_nesting_that_would_overflow_a_parser_is_refused(project, head, opening, inner, closing):
    project.write("deep.owl", head + opening * 30_000 + inner + closing * 30_000)
    done = project.run("ontology", "shapes", "deep.owl")
    assert done.code == 2 and "nested more than 200 deep" in done.err
