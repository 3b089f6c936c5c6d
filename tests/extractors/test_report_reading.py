import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from openpyxl import Workbook

from extractors.reuse.headings import Headings
from extractors.reuse.reading import read_reports
from kg.errors import OntokeelError
from kg.schema import Schema
from tests.conftest import ROOT

EXAMPLE = ROOT / "examples/reports/KA-201.md"
RAW = """Report 7 -001 1. Executive summary
1.1. The nose gear did not lower, and the aeroplane landed on its nose.

2. Analysis
2.1. The bracket had lodged outside its guide during the last retraction.
Findings
The bracket lodged outside its guide.
2.2. The strut housing was that of another model of the aeroplane.

3. Finding s
Findings are listed in order of development.
3.1. The gear jammed because the bracket lodged outside the guide that the
Operator had replaced in April.
3.2. Two things allowed this:
• the housing was the wrong one
• the bolt was bent.

4 A footnote that explains the guide.

4. Citations
Conclusions
The expert was born in Dublin and is well qualified.
"""


@pytest.fixture(scope="module")
def headings():
    return Headings(Schema.load("reports"))


def findings(path, headings):
    [report] = read_reports(path, headings).reports
    return [each.text for section in report.solutions for each in section.passages]


def test_raw_text_gives_each_numbered_finding_once_and_whole(tmp_path, headings):
    (tmp_path / "a.txt").write_text(RAW, encoding="utf-8")
    assert findings(tmp_path / "a.txt", headings) == [
        "The gear jammed because the bracket lodged outside the guide that the Operator had "
        "replaced in April.",
        "Two things allowed this: the housing was the wrong one the bolt was bent.",
    ]


@pytest.mark.parametrize(
    ("name", "convert"),
    [
        ("a.html", MarkdownIt().render),
        ("a.txt", lambda text: text.replace("#", "").replace("\n ", "\n").replace("\n", "\r\n")),
        ("a.md", lambda text: text.replace("Findings as to risk", "FINDINGS AS TO RISK:")),
    ],
)
def test_each_format_gives_the_same_findings(tmp_path, headings, name, convert):
    (tmp_path / name).write_bytes(convert(EXAMPLE.read_text()).encode())
    assert findings(tmp_path / name, headings) == findings(EXAMPLE, headings)


@given(st.permutations(RAW.splitlines()), st.sampled_from(["a.txt", "a.md"]))
def test_any_order_of_lines_is_refused_or_quoted_exactly(tmp_path_factory, headings, lines, name):
    path, text = tmp_path_factory.getbasetemp() / name, "\n".join(lines)
    path.write_bytes(text.encode())
    try:
        [report] = read_reports(path, headings).reports
    except OntokeelError as error:
        assert "Its headings are" in str(error)
        return
    for passage in (p for s in (*report.problems, *report.solutions) for p in s.passages):
        assert text[passage.start :].startswith(passage.quote)
        assert passage.quote.split()[-1] == passage.text.split()[-1]


@pytest.mark.parametrize(
    ("pattern", "count"),
    [("reports/tsb-rail/R*", 116), ("reports/taic-air/2*", 14), ("pdf/ntsb/*", 4)],
)
def test_every_real_report_has_both_sides(data, headings, pattern, count):
    reports = [read_reports(path, headings).reports[0] for path in data.glob(pattern)]
    concluding = [
        sum(len(s.passages) for s in report.solutions if not s.kind.endswith("SafetyAction"))
        for report in reports
    ]
    assert len(reports) == count
    assert 1 <= min(concluding) <= max(concluding) <= 40


def test_the_lead_in_and_the_table_of_a_probable_cause_are_no_findings(data, headings):
    first, second = findings(data / "pdf/ntsb/CEN23LA363.pdf", headings)
    assert first.startswith("The pilot’s failure to properly set the rudder trim")
    assert second.startswith("Contributing was")


SUMMARY = "## Summary\n\nThe engine stopped in cruise flight.\n\n"
BOARD = "The National Transportation Safety Board determines that the probable cause was ice."


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        (
            "a.md",
            "## Findings\n\n1. It rained.\n2. 2.5 US gallons were left.",
            ["It rained.", "2.5 US gallons were left."],
        ),
        (
            "a.md",
            "## Findings\n\nThe tanks held\n2.5 US gallons.",
            ["The tanks held 2.5 US gallons."],
        ),
        ("a.md", f"## Probable cause\n\n{BOARD}", [BOARD]),
        ("a.md", "## Findings\n\n- Pilot fatigue\n- Icing", ["Pilot fatigue", "Icing"]),
        ("a.md", "## Root cause\n\nFuel exhaustion", ["Fuel exhaustion"]),
        (
            "a.md",
            "## Findings\n\nWe saw no sign that:\n\n- ice formed",
            ["We saw no sign that: ice formed"],
        ),
        ("a.md", "**Probable cause:** The tanks were dry.", ["The tanks were dry."]),
        (
            "a.md",
            "## Findings\n\nIt rained.\n\n## Acknowledgements\n\nWe thank the police.",
            ["It rained."],
        ),
        (
            "a.md",
            "## 1. Analysis\n\nIt was damp.\n\n## Cause\n\nIce formed.\n\n## 2. Key lessons",
            ["Ice formed."],
        ),
        (
            "a.txt",
            "Summary: The engine stopped in flight.\nProbable cause: The tanks were dry.",
            ["The tanks were dry."],
        ),
        (
            "a.txt",
            "SUMMARY\nThe engine stopped in flight.\nFINDINGS\nThe tanks were dry.",
            ["The tanks were dry."],
        ),
        ("a.jsonl", '{"problem": "It stopped.", "solution": ["Rust.", null]}', ["Rust."]),
    ],
)
def test_a_finding_is_kept_word_for_word_in_any_layout(tmp_path, headings, name, text, wanted):
    (tmp_path / name).write_text(SUMMARY * name.endswith(".md") + text, encoding="utf-8")
    assert findings(tmp_path / name, headings) == wanted


def test_one_id_on_two_sheets_is_two_reports(tmp_path, headings):
    book = Workbook()
    for sheet, part in [(book.active, "engine"), (book.create_sheet("Rail"), "brake")]:
        sheet.append(["id", "problem", "solution"])
        sheet.append([1, f"The {part} failed.", f"The {part} was worn."])
    book.save(tmp_path / "a.xlsx")
    reports = read_reports(tmp_path / "a.xlsx", headings).reports
    assert [(each.id, each.problem) for each in reports] == [
        ("1", "The engine failed."),
        ("Rail:1", "The brake failed."),
    ]
