"""Reviewers' decisions pass the gate, and outlive whatever happens to the documents."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontokeel import KnowledgeGraph, OntokeelError
from tests.conftest import ROOT, on_both_stores

pytestmark = on_both_stores
DRIVES = "The hydraulic actuator drives the rudder."
BOTH = f"{DRIVES} The trim motor drives the screwjack."
FACT = "hydraulic actuator drive rudder"


def id_of(project, words):
    facts = (f for s in ("accepted", "quarantined", "rejected") for f in project.graph.facts(s))
    return next(fact.id for fact in facts if str(fact) == words)


def exported(project, **options):
    lessons = project.graph.review.training_text(kind="rules", **options)
    return [json.loads(line) for line in lessons.text.splitlines()]


def links(record):
    words = [record["text"][each["start"] : each["end"]] for each in record["entities"]]
    return {(words[k["head"]], k["label"], words[k["tail"]]) for k in record["relations"]}


def test_a_rejected_fact_leaves_the_graph_and_says_who_and_when(project):
    project.extract("a.txt", BOTH)
    project.graph.review.reject(id_of(project, FACT), reviewer="Ada")
    [fact] = project.graph.facts("rejected")
    assert (str(fact), fact.reasons, fact.decided_by) == (FACT, ["Rejected by Ada."], "Ada")
    assert fact.decided_at.endswith("Z") and fact.evidence[0].quote == DRIVES
    assert project.facts() == {"trim motor drive screwjack"}
    assert project.holds(
        '[] ok:decides [] ; ok:verdict ok:Rejected ; prov:wasAssociatedWith/rdfs:label "Ada"'
    )


def test_a_rejection_outlives_removal_another_document_and_a_changed_ontology(project):
    project.extract("a.txt", BOTH)
    project.graph.review.reject(id_of(project, FACT))
    project.graph.remove("a.txt")
    assert project.facts("rejected") == set()
    report = project.extract("b.txt", f"Notes. {DRIVES}")
    assert (report.counts["rejected"], report.proposed, report.exit_code) == (1, 1, 0)
    shapes = project.write("s.ttl", "[] sh:targetSubjectsOf fc:drive ; sh:nodeKind sh:IRI .")
    project.extract("a.txt", BOTH, shapes=[shapes])
    assert project.facts("rejected") == {FACT}


def test_a_rejection_follows_its_fact_when_an_acronym_renames_it(project):
    project.extract("a.txt", "The YDA actuator drives the rudder. The SEC controls the spoilers.")
    project.graph.review.reject(id_of(project, "SEC control spoiler"))
    project.extract("b.txt", "The spoiler elevator computer (SEC) is in the bay.")
    assert project.facts("rejected") == {"spoiler elevator computer control spoiler"}


def test_an_accepted_fact_stays_when_a_new_model_misses_it_and_goes_with_its_passage(project):
    project.extract("a.txt", BOTH, min_confidence=1)
    project.graph.review.accept(id_of(project, FACT), reviewer="Ada")
    assert project.facts() == {FACT}
    blind = project.write(
        "blind.ttl",
        """<http://example.org/blind> a owl:Ontology .
        :Kite a owl:Class . :flies a owl:ObjectProperty .""",
    )
    project.extract("a.txt", f"A new opening. {BOTH}", blind)
    [fact] = project.graph.facts()
    [evidence] = fact.evidence
    assert (evidence.extractor, evidence.start, evidence.quote) == ("Ada", 15, DRIVES)

    project.extract("a.txt", "The trim motor drives the screwjack.")
    assert FACT not in project.facts()
    project.extract("renamed.txt", DRIVES, min_confidence=1)
    assert FACT in project.facts()


def test_what_breaks_a_shape_cannot_be_accepted_and_the_rest_is_recorded(project):
    project.extract("a.txt", DRIVES, min_confidence=1)
    project.load("b.ttl", ":a a fc:Function ; fc:drive :b . :b a fc:Equipment .")
    done = project.run("review", "accept", id_of(project, "a drive b"), id_of(project, FACT))
    assert done.code == 1 and "refused: a drive b: The subject of 'drives' must be" in done.err
    assert project.facts() == {FACT}
    assert [each.summary for each in project.graph.review.decisions()] == [FACT]


def test_a_decision_wins_a_conflict_and_no_later_one_overturns_it_unseen(project):
    kinds = ":a a fc:Equipment . :b a fc:Equipment ."
    project.load("a.ttl", f"{kinds} :a fc:consistOf :b . :b fc:consistOf :a .")
    [winner], [loser] = project.facts(), project.facts("quarantined")
    reviewed = project.graph.review.accept(id_of(project, loser))
    assert list(map(str, reviewed.displaced)) == [winner]
    assert list(map(str, project.graph.review.accept(id_of(project, winner)).refused)) == [winner]
    assert project.facts() == {loser}


def test_an_edit_rejects_the_old_and_cites_the_same_passage(project):
    project.extract("a.txt", DRIVES)
    project.graph.review.edit(id_of(project, FACT), predicate="is connected to", object="elevator")
    [fact] = project.graph.facts()
    assert {fact.subject, fact.predicate, fact.object} == {
        *("hydraulic actuator", "connectTo", "elevator")
    }
    assert fact.evidence[0].quote == DRIVES and project.facts("rejected") == {FACT}


def test_a_correction_that_breaks_a_shape_changes_nothing(project):
    project.extract("a.txt", DRIVES)
    before = project.triples()
    reviewed = project.graph.review.edit(id_of(project, FACT), predicate="achieve")
    assert "The object of 'achieves' must be" in reviewed.refused[0].reasons[0]
    assert project.triples() == before


def test_a_corrected_class_overrules_the_texts(project):
    project.extract("a.txt", f"{DRIVES} The trim motor drives the rudder.")
    project.graph.review.edit(id_of(project, FACT), object_class="System")
    assert project.holds('?r rdfs:label "rudder"@en ; a fc:System')
    assert len(project.facts()) == 2 and not project.facts("rejected")


def test_an_added_fact_cites_its_reviewer_and_stays_without_any_document(project):
    project.extract("a.txt", DRIVES)
    done = project.run("review", "add", "yaw computer", "control", "rudder", "--reviewer", "Ada")
    assert done.code == 0, done.err
    project.graph.remove("a.txt")
    [fact] = project.graph.facts()
    assert (str(fact), fact.evidence[0].document) == ("yaw computer control rudder", "Ada")
    assert project.graph.documents() == [] and project.graph.validate().exit_code == 0


def test_loaded_entities_are_found_by_label_and_keep_their_iris(project):
    project.load(
        "a.ttl",
        """:m a fc:Power ; rdfs:label "motor M1" . :r a fc:Function ; rdfs:label "big rudder" .""",
    )
    project.graph.review.edit(id_of(project, "big rudder type Function"), object="Equipment")
    project.graph.review.add("motor M1", "drive", "Big Rudder")
    assert project.holds(":m fc:drive :r . :r a fc:Equipment")


def test_a_merge_joins_entities_with_their_units_and_a_split_parts_them(project):
    project.extract("a.txt", f"{DRIVES} The left servo jack drives the elevator.")
    before = project.triples()
    project.graph.review.merge("servo jack", "hydraulic actuator")
    assert project.holds(
        """?a rdfs:label "hydraulic actuator"@en ; skos:altLabel "servo jack"@en .
        ?unit ok:unitOf ?a ; fc:drive []"""
    )
    project.extract("b.txt", "The servo jack drives the aileron.")
    assert "hydraulic actuator drive aileron" in project.facts()
    assert project.graph.ask("What does the servo jack drive?").answers
    project.graph.review.split("servo jack")
    project.graph.remove("b.txt")
    assert project.triples() == before


def test_a_wrong_acronym_is_split_off_also_within_its_own_document(project):
    project.extract(
        "a.txt", "The spoiler elevator computer (SEC) is new. The SEC controls the rudder."
    )
    project.graph.review.split("SEC")
    assert project.facts() == {"SEC control rudder"}
    assert project.facts("rejected") == {"spoiler elevator computer acronym SEC"}
    project.graph.review.accept(id_of(project, "spoiler elevator computer acronym SEC"))
    assert "spoiler elevator computer control rudder" in project.facts()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["accept", "fact-123"], "no such fact"),
        (["accept", "a b>"], "no such fact"),
        (["merge", "left rudder", "right rudder"], "never merge"),
        (["merge", "rudder", "Rudders"], "one entity already"),
        (["merge", "rudder", "kite"], "no extracted entity"),
        (["split", "rudder"], "own name"),
        (["add", "gizmo", "drive", "rudder"], "--subject-class"),
        (["add", "motor", "drivs", "rudder"], "Did you mean drive?"),
        (["add", "motor", "", "rudder"], "needs a subject, a relation"),
        (["add", "rudder", "acronym", "RD", "--modality", "odd"], "A modality goes with"),
        (
            ["merge", "https://w3id.org/ontokeel/id/flight-control/-/%zz", "rudder"],
            "no such entity",
        ),
        (["undo"], "no decision to undo"),
        (["export", "out.jsonl"], "No sentence"),
    ],
)
def test_what_cannot_be_decided_is_named(project, arguments, words):
    project.extract("a.txt", "The motor drives the left rudder. The jack drives the right rudder.")
    done = project.run("review", *arguments)
    assert done.code == 2 and words in done.err


def test_each_decision_can_be_undone_and_stays_in_the_log(project):
    project.extract("a.txt", BOTH)
    before, review = project.triples(), project.graph.review
    review.edit(id_of(project, FACT), object="elevator", reviewer="Ada")
    review.merge("trim motor", "hydraulic actuator", reviewer="Bo")
    review.add("yaw computer", "control", "screwjack", reviewer="Ada")
    assert [review.undo(reviewer="Ada").decisions[0].number for _ in range(2)] == [3, 1]
    review.undo(2, reviewer="Ada")
    assert project.triples() == before
    log = project.run("review", "log", "--format", "json").json
    assert [(e["reviewer"], e["undone_by"]) for e in log] == [
        (r, "Ada") for r in ("Ada", "Bo", "Ada")
    ]
    with pytest.raises(OntokeelError, match="undone already"):
        review.undo(2)


def test_reviewers_at_once_lose_no_decision(project):
    project.extract("a.txt", " ".join(f"Motor {n} drives the rudder." for n in range(1, 13)))
    ids = [fact.id for fact in project.graph.facts()]

    def reject(fact):
        KnowledgeGraph(project.store).review.reject(fact, reviewer=fact)

    with ThreadPoolExecutor(4) as reviewers:
        list(reviewers.map(reject, ids))
    assert {fact.decided_by for fact in project.graph.facts("rejected")} == set(ids)
    assert sorted(each.number for each in project.graph.review.decisions()) == [*range(1, 13)]


def test_the_queue_has_the_broken_then_the_uncertain_then_the_rest(project):
    project.extract("a.txt", "The trim motor drives the screwjack.")
    project.extract("b.txt", "Two Hydraulic\nactuators drive the rudder.", min_confidence=1)
    project.load("c.ttl", ":a fc:drive :b .")
    queue = project.graph.review.queue()
    assert [str(item.fact) for item in queue.items] == [
        *("a drive b", FACT, "trim motor drive screwjack")
    ]
    item = queue.items[1]
    marked = [(item.fact.evidence[0].quote[start:end], role) for start, end, role in item.marks]
    assert marked == [("Hydraulic\nactuators", "subject"), ("rudder", "object")]
    project.graph.review.accept([each.fact.id for each in queue.items[1:]])
    assert len(project.graph.review.queue().items) == 1


def test_decisions_and_annotations_become_labelled_text(project):
    texts = [DRIVES, "The trim motor drives the screwjack and the vane.", "The ELAC is fine."]
    project.extract("a.txt", " ".join(texts))
    review = project.graph.review
    review.reject(id_of(project, FACT))
    motor = id_of(project, "trim motor drive screwjack")
    review.edit(motor, predicate="connectTo")
    review.add("trim motor", "drive", "vane", beside=motor, object_class="Equipment")
    computer = {"start": 4, "end": 8, "label": "Computer"}
    review.annotate({"text": texts[2], "entities": [computer]}, reviewer="Ada")
    records = {each["text"]: each for each in exported(project)}
    assert len(records[texts[0]]["entities"]) == 2 and links(records[texts[0]]) == set()
    assert links(records[texts[1]]) == {
        *[("trim motor", "connectTo", "screwjack"), ("trim motor", "drive", "vane")]
    }
    assert (records[texts[2]]["entities"], records[texts[2]]["reviewer"]) == ([computer], "Ada")
    assert exported(project, to="spo_list")[0].keys() >= {"text", "spo_list"}


def test_an_annotation_has_only_what_the_ontology_allows(project):
    project.extract("a.txt", DRIVES)
    spans = [{"start": 0, "end": 1, "label": "Function"}, {"start": 2, "end": 3, "label": "Power"}]
    for labelled, words in [
        ({"entities": spans, "relations": [{"head": 0, "tail": 1, "label": "drive"}]}, "no drive"),
        ({"entities": [spans[0] | {"end": 9}]}, "outside the text"),
        ({"role": "Cause"}, "no such role"),
    ]:
        with pytest.raises(OntokeelError, match=words):
            project.graph.review.annotate({"text": "a b"} | labelled)


def test_a_corrected_fault_keeps_its_case_and_its_steps(project):
    project.write("a.txt", "Hydraulic pump leaking. Replaced the pump seal.")
    project.graph.extract(project.folder / "a.txt", "phm")
    [fact] = [each for each in project.graph.facts() if each.predicate == "hasFault"]
    project.graph.review.edit(fact.id, object="cracked")
    assert project.holds(
        """?fault rdfs:label "hydraulic pump cracked"@en ; phm:inCase [] ; phm:resolvedBy [] ;
        phm:faultMode/rdfs:label ?mode FILTER STRSTARTS(?mode, "crack")"""
    )
    project.graph.review.add("pump seal", "hasFault", "worn", beside=fact.id, subject_class="Part")
    assert project.holds('?fault rdfs:label "pump seal worn"@en ; phm:inCase [ a phm:Case ]')
    project.graph.extract(project.folder / "a.txt", "phm")
    assert "hydraulic pump hasFault hydraulic pump cracked" in project.facts()


def test_a_duty_can_be_corrected_to_a_ban(project):
    shutil.copy(ROOT / "examples/switching-rules.md", project.folder)
    project.graph.extract(project.folder / "switching-rules.md", "dispatch")
    duty = next(f for f in project.graph.facts() if f.predicate == "performs")
    assert project.graph.review.edit(duty.id, predicate="mustNotPerform").refused
    project.graph.review.edit(duty.id, predicate="mustNotPerform", modality="forbidden")
    about = [f for f in project.graph.facts() if duty.object_iri in (f.subject_iri, f.object_iri)]
    assert about[1:] and {fact.modality for fact in about} == {"forbidden"}


def test_no_decision_on_an_act_undoes_an_earlier_correction_of_it(project):
    project.extract("a.md", "The field operator shall inspect the gas relay.", "dispatch")
    review = project.graph.review

    def fact(predicate):
        return next(each for each in project.graph.facts() if each.predicate == predicate)

    review.edit(fact("actsOn").id, modality="required")
    review.edit(fact("performs").id, predicate="mustNotPerform", modality="forbidden")
    review.accept(fact("actsOn").id)
    review.edit(fact("actsOn").id, subject="examine")
    assert project.facts() == {
        "field operator mustNotPerform examine [forbidden]",
        "examine actsOn gas relay [forbidden]",
    }


def test_a_reviewers_word_does_not_keep_a_fact_in_a_scope_that_its_document_has_left(project):
    project.extract("a.txt", DRIVES, scope="A320")
    project.graph.review.accept(id_of(project, FACT))
    project.extract("a.txt", DRIVES, scope="A330")
    assert ["/A330/" in fact.subject_iri for fact in project.graph.facts()] == [True]


def test_a_correction_holds_for_each_passage_of_its_fact(project):
    other = "In flight, the hydraulic actuator drives the rudder."
    project.extract("a.txt", f"{DRIVES} {other}")
    project.graph.review.edit(id_of(project, FACT), predicate="connectTo")
    corrected = {("hydraulic actuator", "connectTo", "rudder")}
    assert list(map(links, exported(project))) == [corrected] * 2
    project.extract("a.txt", other)
    assert [fact.predicate for fact in project.graph.facts()] == ["connectTo"]


def test_training_text_has_no_rejected_link_and_loses_no_other(project):
    texts = [
        "The ELAC controls the elevator and the elevator servo control.",
        "The SEC controls the left aileron.",
        "FAC 1 and 2 control the rudder.",
    ]
    project.extract("a.txt", " ".join(texts))
    review = project.graph.review
    review.reject([id_of(project, "ELAC control elevator"), id_of(project, "FAC 1 control rudder")])
    review.edit(id_of(project, "SEC control left aileron"), object="right aileron")
    assert list(map(links, exported(project))) == [{("ELAC", "control", "elevator servo control")}]
    assert len(review.training_text(kind="rules").left_out) == 2


def test_a_fault_is_renamed_with_its_part(project):
    project.extract("a.txt", "The return pump is leaking.", "phm")
    [fact] = [each for each in project.graph.facts() if each.predicate == "hasFault"]
    project.graph.review.edit(fact.id, subject="pump")
    assert "pump hasFault pump leaking" in project.facts()
    assert links(exported(project)[0]) == {("pump", "hasFault", "leaking")}
