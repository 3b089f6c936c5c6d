from extractors.labelled import Labelled, Link, Mention
from extractors.scoring import confidence_for_precision, outcomes, score

A, B, C = (Mention(at, at + 1, "Equipment") for at in range(3))


def test_a_relation_needs_its_direction_unless_symmetric_and_its_entities_classes(schema):
    gold = Labelled(
        "abc", (A, B, C), (Link(0, 1, "connectTo"), Link(0, 1, "drive"), Link(0, 2, "drive"))
    )
    ours = Labelled(
        "abc",
        (A, B, Mention(2, 3, "Power")),
        (Link(1, 0, "connectTo"), Link(1, 0, "drive"), Link(0, 2, "drive")),
    )
    scores = score([ours], [gold], schema)
    assert (scores.entities.right, scores.relations.right) == (2, 1)
    assert (scores.by_relation["connectTo"].f1, scores.by_relation["drive"].f1) == (1, 0)


def test_the_threshold_is_the_lowest_confidence_that_keeps_the_precision(schema):
    gold = Labelled("abc", (A, B, C), (Link(0, 1, "drive"), Link(0, 2, "drive")))
    ours = Labelled(
        "abc",
        (A, B, C),
        (Link(0, 1, "drive", 0.9), Link(0, 2, "drive", 0.7), Link(1, 2, "drive", 0.6)),
    )
    assert confidence_for_precision(0.9, outcomes([ours], [gold], schema)[1]) == 0.7
