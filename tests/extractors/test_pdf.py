import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from extractors.reading.files import read_document
from ontokeel import OntokeelError
from tests.conftest import ROOT
from tests.pdfs import SCAN, body, write_pdf


@pytest.fixture(params=["pdfium", "pdfminer"])
def read(request, tmp_path):
    return lambda pages, **options: read_document(
        write_pdf(tmp_path / "a.pdf", pages, **options), request.param
    )


def texts(document):
    return [sentence.text for sentence in document.sentences]


def framed(number, lines, chapter="Pitch"):
    return [
        (72, 760, "The Osprey crew reads this manual."),
        (450, 748, f"Chapter {chapter}"),
        *lines,
        (72, 40, "Rev. 12 of 3 May"),
        (500, 40, f"27-10-{number:02}"),
    ]


def test_running_headers_footers_and_contents_are_dropped(read):
    contents = body(
        "How the SEC controls the rudder . . . . . . . . . 2", "Roll ................ 27-3"
    )
    sentences = [f"SEC {n} controls spoiler {n}." for n in range(1, 6)]
    pages = [
        framed(n, body(text), "Pitch" if n < 5 else "Roll") for n, text in enumerate(sentences, 2)
    ]
    assert texts(read([framed(1, contents), *pages])) == sentences


def test_contents_without_leaders_are_dropped(read):
    titles = body(
        "The rudder and its drive", "The flaps and their drive", "The slats and their drive"
    )
    numbers = body("2", "5", "9", left=500)
    assert texts(read([titles + numbers, body("The rudder moves.")])) == ["The rudder moves."]


def test_a_sentence_runs_across_pages_and_is_quoted_from_where_it_starts(read):
    first, second = (
        body("The pump runs. In normal operation the"),
        body("ELAC controls the elevators. It is quick."),
    )
    document = read([framed(1, first), framed(2, second), framed(3, body("The end is near."))])
    assert [(each.page, document.quote(each)) for each in document.sentences[1:3]] == [
        (1, "In normal operation the ELAC controls the elevators."),
        (2, "It is quick."),
    ]


def test_headings_become_sections_and_body_text_in_capitals_is_kept(read):
    page = [
        (72, 720, "Pitch control", "Helvetica-Bold", 14),
        *body("The stick is light.", "", "YAW DAMPING", "", "The rudder is heavy.", "",
              "WARNING: THE ACTUATOR DRIVES", "THE RUDDER WITHOUT NOTICE."),
    ]  # fmt: skip
    assert [(each.section, each.text) for each in read([page]).sentences] == [
        ("Pitch control", "The stick is light."),
        ("YAW DAMPING", "The rudder is heavy."),
        ("YAW DAMPING", "WARNING: THE ACTUATOR DRIVES THE RUDDER WITHOUT NOTICE."),
    ]


@pytest.mark.parametrize(
    "order", [lambda line: -line[1], lambda line: -line[0], lambda line: line[1]]
)
def test_columns_come_in_reading_order_whatever_the_file_has(read, order):
    title = body(
        "This opening sentence is set across the whole width of the page, above its columns.",
        top=730,
    )
    left = body(
        "The left elevator is driven by two",
        "actuators that work in turn. The",
        "rudder is connected by cables to",
    )
    right = body(
        "the pedals of both pilots. The flaps",
        "are moved by a power drive unit",
        "in the wheel well.",
        left=320,
    )
    assert texts(read([sorted(title + left + right, key=order)]))[1:] == [
        "The left elevator is driven by two actuators that work in turn.",
        "The rudder is connected by cables to the pedals of both pilots.",
        "The flaps are moved by a power drive unit in the wheel well.",
    ]


def test_broken_words_are_joined_and_compounds_keep_their_hyphen(read):
    page = body(
        "A push-pull rod links the hydrau-",
        "lic motor to a push-",
        "pull tube in the fly-by-",
        "wire system.",
    )
    assert texts(read([page])) == [
        "A push-pull rod links the hydraulic motor to a push-pull tube in the fly-by-wire system."
    ]


def test_a_list_keeps_its_lead_in_across_pages(read):
    first = (
        body("The system has:")
        + body("•", top=686, left=80)
        + body("two pumps,", top=686, left=100)
    )
    second = (
        body("• one valve with:", left=80)
        + body("- a spring.", top=686, left=110)
        + body("It is light.", top=660)
    )
    assert texts(read([first, second])) == [
        "The system has:",
        "The system has: two pumps,",
        "The system has: one valve with:",
        "The system has: one valve with: a spring.",
        "It is light.",
    ]


def test_a_page_set_sideways_is_read(tmp_path):
    pages = [body("The left elevator is driven by two", "actuators.", "", "The rudder is not.")]
    document = read_document(write_pdf(tmp_path / "a.pdf", pages, turned=True))
    assert texts(document) == [
        "The left elevator is driven by two actuators.",
        "The rudder is not.",
    ]


@pytest.mark.parametrize(
    "garbled",
    [
        "7KH HOHYDWRU LV GULYHQ EB WZR KBGUDXOLF DFWXDWRUV WKDW ZRUN LQ WXUQ",
        "ÞßÐ ÆØÅ ÿþð ×÷¶ §¤¦ ÞßÐ ÆØÅ ÿþð " * 3,
        "\u4e00" * 30,
    ],
)
def test_scanned_and_garbled_pages_are_named_and_blank_ones_are_not(tmp_path, garbled):
    pages = [body("The rudder moves."), SCAN, [], body(garbled)]
    document = read_document(write_pdf(tmp_path / "a.pdf", pages))
    assert texts(document) == ["The rudder moves."]
    assert list(document.unread_pages) == [2, 4]
    assert "scanned" in document.unread_pages[2]
    assert "garbled" in document.unread_pages[4]


def test_a_page_of_abbreviations_and_numbers_is_not_garbled(read):
    page = body(
        "F/CTL SPD BRK STILL OUT",
        "F/CTL GND SPLR NOT ARMED",
        "HYD B RSVR LO LVL 3000 PSI 12.5 14.5",
    )
    assert read([page, body("The rudder moves.")]).unread_pages == {}


def test_a_file_that_cannot_be_read_gives_its_cause(tmp_path):
    whole = write_pdf(tmp_path / "whole.pdf", [body("The rudder moves.")] * 3).read_bytes()
    locked = write_pdf(tmp_path / "locked.pdf", [body("Secret.")], encrypt="password").read_bytes()
    blank = write_pdf(tmp_path / "blank.pdf", [[]]).read_bytes()
    cases = [
        (b"", "empty"),
        (blank, "empty"),
        (whole[:-200], "truncated"),
        (locked, "encrypted"),
        (b"<html>", "no PDF"),
        (b"%PDF-1.4\n%%EOF", "damaged"),
    ]
    for content, cause in cases:
        (tmp_path / "a.pdf").write_bytes(content)
        with pytest.raises(OntokeelError, match=rf"a\.pdf: it is {cause}"):
            read_document(tmp_path / "a.pdf")


def test_both_libraries_read_the_example_manual_alike():
    one, other = (
        read_document(ROOT / "examples/k200-flight-controls.pdf", name)
        for name in ("pdfium", "pdfminer")
    )
    assert one.sentences == other.sentences
    assert not [text for text in texts(one) if "KESTREL" in text or "Page" in text]


def test_a_real_regulation_loses_its_headers_and_keeps_its_sections(data):
    document = read_document(data / "pdf/faa/14-cfr-part-23-2017.pdf")
    assert not [
        text
        for text in texts(document)
        if "enhanced display" in text or "in effect on 3/31" in text
    ]
    [sentence] = [each for each in document.sentences if "Limit load tests of control" in each.text]
    assert sentence.section == "§ 23.651 Proof of strength."


def test_a_real_glossary_is_read_column_by_column(data):
    document = read_document(data / "pdf/faa/amt-powerplant-glossary.pdf")
    entries = [
        text for text in texts(document) if text in ("Benzene.", "Blade.", "Blisk.", "Bore.")
    ]
    assert entries == ["Benzene.", "Blade.", "Blisk.", "Bore."]
    assert sum(text[0].islower() for text in texts(document)) < 10


def test_a_table_keeps_its_cells_apart_and_whole(read):
    names = body("Elevator aileron computer", "", "Spoiler elevator computer")
    tasks = body(
        "It drives the elevators and the", "ailerons.", "It drives the spoilers.", left=250
    )
    assert texts(read([names + tasks])) == [
        "Elevator aileron computer",
        "It drives the elevators and the ailerons.",
        "Spoiler elevator computer",
        "It drives the spoilers.",
    ]


def test_prose_beside_a_checklist_is_no_contents_entry(read):
    prose = body("The ELAC drives the elevators in the", "normal law.")
    assert texts(read([prose + body("Flap lever ........ 1", left=350)])) == [
        "The ELAC drives the elevators in the normal law."
    ]


def test_statements_in_capitals_and_numbered_items_are_no_headings(read):
    lines = ["ELAC 1 CONTROLS THE ELEVATORS", "", "1. ELAC 1", "2. SEC 1", "", "The FAC is off."]
    assert texts(read([body(*lines)])) == [lines[0], "ELAC 1", "SEC 1", "The FAC is off."]


@pytest.mark.parametrize(("rise", "unit"), [(3.5, "SEC 1"), (-2, "SEC 12")])
def test_a_footnote_mark_is_no_part_of_a_name(read, rise, unit):
    page, left = [], 72
    for index, text in enumerate(["The SEC 1", "2", " moves a spoiler of 2 m", "2", " up."]):
        size, lift = [(10, 0), (6, rise), (10, 0), (6, 3.5), (10, 0)][index]
        page.append((left, 600 + lift, text, "Helvetica", size))
        left += stringWidth(text, "Helvetica", size)
    assert texts(read([page])) == [f"The {unit} moves a spoiler of 2 m² up."]


def test_revision_marks_in_the_margin_stay_out_of_the_text(read):
    page = body("The transducer sends its signal to the", "flap computer.") + body("", "R", left=40)
    assert texts(read([page])) == ["The transducer sends its signal to the flap computer."]
