import pytest

from ontokeel import OntokeelError
from tests.conftest import on_both_stores

pytestmark = on_both_stores
PARTS = ":a a fc:Equipment . :b a fc:Equipment . :c a fc:Equipment . "


def test_a_plain_select_sees_entailed_triples_and_facts_lists_each_once(project):
    project.load("a.ttl", ":a a fc:Sensor ; fc:connectTo :b ; fc:partOf :b . :b a fc:Computer .")
    project.load("b.ttl", ":b fc:connectTo :a ; fc:consistOf :a .")
    assert project.holds(":a a fc:Equipment, fc:Item . :b fc:connectTo :a ; fc:consistOf :a")
    assert project.facts() == {"a connectTo b", "b consistOf a"}


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (":a fc:achieve :b", "must be of the type function"),
        (":a fc:control :a", "never one with itself"),
        (":a fc:control :untyped", "The object of 'controls'"),
        (':a fc:control "b"', "The object of 'controls'"),
        (":a fc:acronym 12", "The object of 'has the acronym'"),
        (":a fc:controls :b", "Did you mean control?"),
        (":a ok:status ok:Accepted", "does not declare"),
        (':a rdfs:comment "2020-13-45"^^xsd:date', "no valid date"),
        (":a ok:unitOf :a", "never joins an entity with itself"),
        (":a a fc:Equipmnt", "Did you mean Equipment?"),
    ],
)
def test_a_fact_that_breaks_a_shape_is_quarantined_and_the_rest_goes_in(project, statement, reason):
    report = project.load("a.ttl", f"{PARTS} :b fc:drive :c . {statement} .")
    [fact] = project.graph.facts("quarantined")
    assert reason in " ".join(fact.reasons)
    assert project.facts() == {"b drive c"}
    assert not project.holds(statement)
    assert (report.proposed, report.accepted, report.exit_code) == (5, 4, 1)


def test_a_cycle_across_documents_costs_its_weakest_fact_which_can_return(project):
    project.load("types.ttl", PARTS)
    project.load("1.ttl", ":a fc:consistOf :b . :b fc:consistOf :c .")
    project.load("2.ttl", ":a fc:consistOf :b . :b fc:consistOf :c .")
    project.load("3.ttl", ":c fc:consistOf :a .")
    assert project.facts("quarantined") == {"c consistOf a"}
    project.graph.remove([project.folder / "1.ttl", project.folder / "2.ttl"])
    assert project.facts() == {"c consistOf a"}


def test_more_support_turns_a_conflict(project):
    project.extract("1.txt", "The valve contains a pulley. The valve includes a pulley.")
    project.extract("2.txt", "The pulley contains a valve.")
    assert project.facts() == {"valve consistOf pulley"}
    project.extract("3.txt", "The pulley has a valve. Each pulley includes a valve.")
    assert project.facts() == {"pulley consistOf valve"}


def test_disjoint_classes_cost_the_weaker_one_and_the_facts_that_needed_it(project):
    project.load("1.ttl", ":x a fc:Function . :a a fc:Computer .")
    project.load("2.ttl", ":x a fc:Function .")
    project.load("3.ttl", ":x a fc:Power ; fc:connectTo :a .")
    assert {str(fact) for fact in project.graph.facts("quarantined")} == {
        "x type Power",
        "a connectTo x",
    }
    assert not project.holds(":x a fc:Item")


def test_an_uncertain_fact_is_kept_but_is_no_triple(project):
    report = project.extract("a.txt", "The ELAC controls the rudder.", min_confidence=0.9)
    assert project.facts("quarantined") == {"ELAC control rudder"}
    assert not project.holds("{ ?a fc:control ?b } UNION { ?a a fc:Computer }")
    assert report.exit_code == 0


def test_an_ontologys_restrictions_quarantine_or_warn(project):
    ontology = project.write(
        "plant.ttl",
        """:Pump a owl:Class ; rdfs:subClassOf
             [ owl:onProperty :feeds ; owl:allValuesFrom :Tank ],
             [ owl:onProperty :feeds ; owl:maxCardinality 1 ],
             [ owl:onProperty :feeds ; owl:someValuesFrom :Tank ] .
           :Tank a owl:Class . :feeds a owl:ObjectProperty .""",
    )
    things = ":p a :Pump . :q a :Pump . :t a :Tank . :u a :Tank ."
    report = project.load("a.ttl", f"{things} :p :feeds :t, :u . :q :feeds :p .", ontology)
    assert len(project.facts()) == 1
    assert "q feeds p" in project.facts("quarantined")
    warnings = [each for each in report.outcome.findings if not each.result.is_violation]
    assert [each.focus_label for each in warnings] == ["q"]


def test_an_edit_to_the_ontology_gates_the_whole_store_again(project):
    classes = ":Pump a owl:Class . :Tank a owl:Class . :feeds a owl:ObjectProperty ; rdfs:range"
    ontology = project.write("plant.ttl", f"{classes} :Tank .")
    project.load("a.ttl", ":p a :Pump ; :feeds :q . :q a :Pump .", ontology)
    assert project.facts() == set()
    project.write("plant.ttl", f"{classes} :Pump .")
    project.load("b.ttl", ":t a :Tank .", ontology)
    assert project.facts() == {"p feeds q"}


def test_a_fact_returns_when_what_a_shape_demands_arrives(project):
    shapes = project.write(
        "s.ttl",
        """:Driven sh:targetObjectsOf fc:control ; sh:property
             [ sh:path [ sh:inversePath fc:drive ] ; sh:minCount 1 ] .""",
    )
    project.extract("a.txt", "The ELAC controls the rudder.", shapes=shapes)
    assert project.facts() == set()
    project.extract("b.txt", "An actuator drives the rudder.")
    assert project.facts() == {"ELAC control rudder", "actuator drive rudder"}
    project.graph.remove(project.folder / "b.txt")
    assert project.facts() == set()
    project.extract("a.txt", "The ELAC controls the rudder.", shapes=[])
    assert project.facts() == {"ELAC control rudder"}


def test_a_change_far_from_a_node_is_seen_by_its_sparql_constraint(project):
    shapes = project.write(
        "s.ttl",
        '''PREFIX sh: <http://www.w3.org/ns/shacl#>
        :Short sh:targetSubjectsOf fc:control ; sh:sparql [ sh:message "Too far." ; sh:select """
            PREFIX fc: <https://w3id.org/ontokeel/flight-control#>
            SELECT $this { $this fc:control/fc:drive/fc:drive ?far }""" ] .''',
    )
    project.load(
        "1.ttl", f"{PARTS} :d a fc:Equipment . :a fc:control :b . :b fc:drive :c .", shapes=shapes
    )
    project.load("2.ttl", ":a fc:control :b . :b fc:drive :c .")
    project.load("3.ttl", ":c fc:drive :d .")
    assert project.facts("quarantined") == {"c drive d"}


def test_the_stores_rewriting_of_literals_changes_no_result(project):
    ontology = project.write("plant.ttl", ":Pump a owl:Class . :stages a owl:DatatypeProperty .")
    shapes = project.write(
        "s.ttl", ":S sh:targetClass :Pump ; sh:property [ sh:path :stages ; sh:datatype xsd:int ] ."
    )
    project.load("a.ttl", ':p a :Pump ; :stages "07"^^xsd:int .', ontology, shapes=shapes)
    project.load("b.ttl", ":p :stages 8 .", ontology)
    assert project.facts("quarantined") == {"p stages 8"}
    project.graph.export(project.folder / "out.ttl")
    assert '"07"^^xsd:int' in (project.folder / "out.ttl").read_text()


def test_a_violation_that_no_fact_is_to_blame_for_fails_the_run(project):
    shapes = project.write("s.ttl", ":S sh:targetNode :apu ; sh:class fc:Equipment .")
    report = project.extract("a.txt", "The ELAC controls the rudder.", shapes=shapes)
    assert (report.accepted, report.exit_code) == (1, 1)


def test_such_a_violation_fails_the_next_run_too(project):
    shapes = project.write(
        "s.ttl", ":S sh:targetSubjectsOf rdfs:label ; sh:path rdfs:label ; sh:maxLength 5 ."
    )
    runs = [project.extract("a.txt", "The ELAC controls the rudder.", shapes=shapes) for _ in "12"]
    assert [run.exit_code for run in runs] == [1, 1]


def test_a_run_answers_for_the_facts_of_other_documents_that_it_displaces(project):
    project.extract("a.txt", "The valve contains a pulley.")
    report = project.extract("b.txt", "The pulley contains a valve. The pulley has a valve.")
    assert (report.quarantined, report.outcome.displaced, report.exit_code) == (0, 1, 1)
    assert [str(each.fact) for each in report.outcome.findings] == ["valve consistOf pulley"]


def test_a_removal_names_the_facts_that_lose_their_footing(project):
    project.load("types.ttl", PARTS)
    project.load("links.ttl", ":a fc:drive :b .")
    assert {str(each.fact) for each in project.graph.remove("types.ttl").findings} == {"a drive b"}


def test_shapes_that_match_no_node_fail_the_run(project):
    shapes = project.write("s.ttl", ":S sh:targetClass fc:Valve ; sh:nodeKind sh:IRI .")
    assert project.extract("a.txt", "The ELAC controls the rudder.", shapes=shapes).exit_code == 1
    assert project.extract("b.txt", "The ELAC controls the valve.", shapes=shapes).exit_code == 0


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        (
            "sh:targetClass fc:Computer ; sh:path fc:control ; sh:maxcount 1",
            "Did you mean sh:maxCount",
        ),
        ("sh:targetClass :Computer ; sh:nodeKind sh:IRI", "does not declare"),
        ("sh:targetClass fc:Computer ; sh:path (fc:control fc:drivez)", "does not declare"),
        ("sh:targetClass fc:Computer ; sh:node :Typo", "does not define"),
        ("sh:path fc:control ; sh:maxCount 1", "no shape in it has a target"),
        ('sh:targetClass fc:Computer ; sh:path fc:control ; sh:maxCount "one"', "ill-formed"),
        ('sh:targetClass fc:Computer ; sh:sparql [ sh:select "SELECT {" ]', "cannot be parsed"),
        ('sh:targetClass fc:Computer ; sh:pattern "("', "no regular expression"),
    ],
)
def test_shapes_that_would_check_nothing_are_refused(project, shape, cause):
    shapes = project.write("s.ttl", f":S {shape} .")
    with pytest.raises(OntokeelError, match=cause):
        project.extract("a.txt", "The ELAC controls the rudder.", shapes=shapes)
    assert not (project.folder / "ontokeel-store").exists()
