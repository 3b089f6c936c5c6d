import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.names import Name, label


@pytest.mark.parametrize(
    "spellings",
    [
        ["elevator", "Elevators", "ELEVATORS", "ｅｌｅｖａｔｏｒ"],
        ["side stick", "sidesticks", "Side-Stick"],
        ["ELAC", "ELACs", "elac", "elacs"],
        ["SEC 1", "SEC1", "sec-1", "SEC No. 1", "No.1 SEC", "ＳＥＣ １", "SEC #1"],
        ["left aileron", "LH aileron", "left-aileron", "left-hand ailerons", "L/H aileron"],
        ["left aileron", "L. aileron", "L.H. aileron"],
        ["stabilizer", "stabilisers"],
        ["battery", "batteries"],
        ["switch", "switches"],
        ["data bus", "data buses", "data busses"],
        ["valve", "valves"],
        ["EFCS", "efcs"],
    ],
)
def test_spellings_of_one_name_agree(spellings):
    assert len({Name.of(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ELAC 1", "ELAC 2"),
        ("ELAC 1", "ELAC"),
        ("left aileron", "right aileron"),
        ("hydraulic system A", "hydraulic system B"),
        ("spoiler 1", "spoiler 11"),
        ("bus 1-2", "bus 12"),
        ("IRS", "IR"),
        ("ADIRS", "ADIR"),
        ("+28 V bus", "-28 V bus"),
        ("-15 V supply", "15 V supply"),
        ("A/C power", "AC power"),
        ("R phase", "right phase"),
        ("PFCS", "PFCs"),
        ("AFCS", "AFC"),
        ("green system", "yellow system"),
    ],
)
def test_different_names_stay_apart(one, other):
    assert Name.of(one) != Name.of(other)


@pytest.mark.parametrize("name", ["THS", "EICAS", "bellows", "avionics", "data bus", "yaw axis"])
def test_a_singular_that_ends_in_s_keeps_it(name):
    assert label(name) == name


@given(st.text(min_size=1))
def test_any_text_has_a_name_that_ignores_surrounding_space(text):
    assert Name.of(f" {text}\n") == Name.of(text)
