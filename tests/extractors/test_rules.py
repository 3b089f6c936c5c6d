import re

import pytest

from extractors.hybrid import RulesExtractor
from extractors.labelled import Labelled, Mention
from extractors.rules.coordination import members
from extractors.rules.denial import is_denied, is_ruled_out


def marked(text):
    """A text whose mentions stand in square brackets."""
    spans = [
        Mention(match.start() - 2 * n, match.end() - 2 * n - 2, "Equipment")
        for n, match in enumerate(re.finditer(r"\[.*?\]", text))
    ]
    return Labelled(re.sub(r"[][]", "", text), tuple(spans))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "One valve block serves each standby hydraulic motor.",
            ("standby hydraulic motor", "Power"),
        ),
        ("It moves the left yaw damper actuator.", ("left yaw damper actuator", "Power")),
        ("The No. 2 engine is off.", ("No. 2 engine", "Equipment")),
        ("Reset SEC 3 after 5 sec.", ("SEC 3", "Computer")),
        ("The computer provides turn coordination.", ("turn coordination", "Function")),
        ("Check the gust sensor (GS).", ("GS", "Equipment")),
    ],
)
def test_the_rules_find_head_words_terms_and_acronyms(schema, text, expected):
    [labelled] = RulesExtractor(schema).label([text])
    assert (labelled.words_of(-1), labelled.entities[-1].label) == expected


def test_cues_relate_lists_in_either_voice(project):
    project.extract(
        "a.txt",
        "The slats and the flaps are driven by two motors. "
        "The SEC controls the spoilers and the FAC controls the rudder.",
    )
    assert project.facts() == {
        "motor drive slat",
        "motor drive flap",
        "SEC control spoiler",
        "FAC control rudder",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[ELAC 1] and 2 control it.", ["ELAC 1", "ELAC 2"]),
        ("[ELAC 1 AND 2] CONTROL IT.", ["ELAC 1", "ELAC 2"]),
        ("[SEC 1], 2, and 3 work.", ["SEC 1", "SEC 2", "SEC 3"]),
        ("[FCDC 1]+2 work.", ["FCDC 1", "FCDC 2"]),
        ("[spoilers 2] to 4 rise.", ["spoilers 2", "spoilers 3", "spoilers 4"]),
        ("[hydraulic systems A] and B", ["hydraulic systems A", "hydraulic systems B"]),
        ("the left and [right elevators]", ["left elevators", "right elevators"]),
        (
            "the green, blue and [yellow systems]",
            ["green systems", "blue systems", "yellow systems"],
        ),
        ("[SEC 1] and 2 [pumps] are off.", ["SEC 1"]),
        ("It moves [spoiler 1] to 10 degrees.", ["spoiler 1"]),
        ("IT MOVES [SPOILER 3] TO 10 DEGREES.", ["SPOILER 3"]),
        ("It drives [valve 1] to 10 Hz.", ["valve 1"]),
        ("It sets [spoiler 1] to 4 notches.", ["spoiler 1"]),
        ("It moves [spoiler 1] to 3 directly.", ["spoiler 1", "spoiler 2", "spoiler 3"]),
        ("It passes from [SEC 1] to 2.", ["SEC 1"]),
        ("It moves left and the [right aileron] rises.", ["right aileron"]),
    ],
)
def test_a_mention_stands_for_each_unit_that_it_lists(text, expected):
    assert members(marked(text), 0) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The [SEC] does not control the [rudder].",
        "The [SEC] doesn’t control the flaps, the slats or the [rudder].",
        "THE [SEC] NEVER CONTROLS THE [RUDDER].",
        "The [SEC] no longer controls the [rudder].",
        "Neither the ELAC nor the [SEC] controls the [rudder].",
        "No [cable] is connected to the [rudder].",
        "The [rudder] is driven by the motor, not by the [actuator].",
        "There is no mechanical link between the [stick] and the [rudder].",
        "The [stick] and the [rudder] are not connected.",
        "It is not true that the [SEC] controls the [rudder].",
        "Under no circumstances does the [SEC] control the [rudder].",
        "The [SEC] does not control the stabilizer (THS) or the [rudder].",
        "[液压泵]没有[泄漏]。",
        "[液压泵][泄漏]了吗？",
        "Does the [SEC] control the [rudder]?",
        "The [SEC] does not control: the [rudder]",
    ],
)
def test_a_denial_is_seen(text):
    assert is_denied(marked(text).text, *marked(text).entities)


@pytest.mark.parametrize(
    "text",
    [
        "If the ELAC is not available, the [SEC] controls the [elevator].",
        "The [SEC] controls not only the spoilers but also the [elevator].",
        "The [rudder] is driven not by a motor but by an [actuator].",
        "The [motor], which is not cooled, drives the [screwjack].",
        "The [pump] supplies the No. 2 [system].",
        "The [SEC] controls the [spoilers] but not the rudder.",
    ],
)
def test_a_negation_elsewhere_denies_nothing(text):
    assert not is_denied(marked(text).text, *marked(text).entities)


def test_a_sentence_with_too_many_entities_is_reported(project):
    crowd = f"The SEC controls {', '.join(f'spoiler {n}' for n in range(250))}."
    report = project.extract("a.txt", f"{crowd} The ELAC controls the rudder.")
    assert (report.exit_code, report.accepted) == (1, 1)
    assert "over 200 entities" in report.skipped[0].reason


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No [smoke] was seen.", True),
        ("Checked the bay for [smoke].", True),
        ("No. 2 had [smoke] on climb.", False),
        ("Scanned lines, hoses and fittings for [leaks].", True),
        ("Removed the pump and checked for [leaks].", True),
        ("Diverted for [smoke].", False),
    ],
)
def test_what_is_only_looked_for_is_ruled_out(text, expected):
    assert is_ruled_out(marked(text).text, *marked(text).entities) == expected


def test_respectively_pairs_only_the_lists_that_one_verb_joins(project):
    project.extract(
        "a.txt",
        "ELAC 1 and ELAC 2 control the left aileron and the right aileron respectively, "
        "and the rudder is controlled by FAC 1 and FAC 2.",
    )
    assert project.facts() == {"ELAC 1 control left aileron", "ELAC 2 control right aileron"}
    assert project.facts("quarantined") == {"FAC 1 control rudder", "FAC 2 control rudder"}
