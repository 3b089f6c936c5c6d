DEFINITION = "The Elevator Aileron Computer (ELAC) controls the ailerons."


def test_an_acronym_stated_in_one_document_joins_the_names_in_another_until_it_is_removed(project):
    project.extract("use.txt", "The ELACs control the elevators.")
    project.extract("definition.txt", DEFINITION)
    assert project.holds(
        '?c fc:acronym "ELAC" ; rdfs:label "elevator aileron computer"@en ; '
        "fc:control ?a, ?b . FILTER (?a != ?b)"
    )
    project.graph.remove(project.folder / "definition.txt")
    assert project.facts() == {"ELAC control elevator"}


def test_numbered_units_stay_apart_and_point_to_their_general_term(project):
    project.extract("a.txt", f"{DEFINITION} ELAC 1 and 2 control the left elevator.")
    assert {"ELAC 1 control left elevator", "ELAC 2 control left elevator"} <= project.facts()
    units = project.graph.query(
        'SELECT ?label { ?unit rdfs:label ?label ; ok:unitOf/fc:acronym "ELAC" }'
    )
    assert {row["label"] for row in units} == {"ELAC 1", "ELAC 2"}
    assert project.holds(
        '[] rdfs:label "left elevator"@en ; '
        'ok:unitOf [ a fc:ControlSurface ; rdfs:label "elevator"@en ]'
    )


def test_two_scopes_never_merge_and_may_read_one_acronym_differently(project):
    project.extract("a.txt", "The power control unit (PCU) drives the rudder.", scope="a320")
    project.extract(
        "b.txt", "The pitch compensator unit actuator (PCU) drives the rudder.", scope="Glider"
    )
    assert project.facts("quarantined") == set()
    scopes = project.graph.query('SELECT ?scope { ?x rdfs:label "rudder"@en ; ok:scope ?scope }')
    assert sorted(row["scope"] for row in scopes) == ["A320", "GLIDER"]


def test_a_second_long_form_is_quarantined_but_holds_within_its_own_document(project):
    definition = "The flight control computer (FCC) controls the rudder."
    project.extract("a.txt", f"{definition} {definition}")
    project.extract("b.txt", "There is a flap control computer (FCC). The FCC controls the flaps.")
    project.extract("c.txt", "The FCC controls the slats.")
    assert project.facts("quarantined") == {"flap control computer acronym FCC"}
    assert {
        "flap control computer control flap",
        "flight control computer control slat",
    } <= project.facts()


def test_a_loaded_class_overrules_the_texts(project):
    project.extract("a.txt", "The yaw damper controls the rudder.")
    [fact] = project.graph.facts()
    project.load("b.ttl", f"<{fact.subject_iri}> a fc:Computer .")
    assert project.holds("?x a fc:Computer ; fc:control [] FILTER NOT EXISTS { ?x a fc:System }")


def test_a_plural_in_capitals_joins_its_singular_and_an_acronym_keeps_its_s(project):
    project.extract("a.txt", "THE ELACS CONTROL THE FLAPS. The ELAC controls the FLAPS.")
    project.extract("b.txt", "The flap actuation control system (FACS) drives the flaps.")
    project.extract("c.txt", "The FAC controls the rudder.")
    assert project.facts() == {
        "ELAC control flap",
        "FAC control rudder",
        "flap actuation control system acronym FACS",
        "flap actuation control system drive flap",
    }
