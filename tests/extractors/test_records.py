"""Tables of records give the same cases however they were saved."""

import csv
import io
import json
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from extractors.dates import read_dates
from extractors.reading.files import read_document
from ontokeel import OntokeelError

HEADER = ["日期", "机号", "故障描述"]
ROWS = [
    ["2024-03-05", "B-6201", "液压灯不亮，检查灯座。更换灯座。"],
    ["2024-03-18", "B-6207", 'The pump, marked "A"; leaks.\nReplaced the seal.'],
]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def records(path, *columns):
    document = read_document(path, text_columns=columns)
    return [(row.text, list(row.cells.values())) for row in document.rows.values()]


def saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


CLEAN = delimited([HEADER, *ROWS])
EXPECTED = [(row[2], row[:2]) for row in ROWS]


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(each) for each in ("utf-8", "utf-8-sig", "utf-16", "gb18030")),
        *(delimited([HEADER, *ROWS], delimiter=each) for each in ";\t|"),
        "sep=;\r\n" + delimited([HEADER, *ROWS], delimiter=";"),
        delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL, lineterminator="\n"),
        delimited([["三月故障记录", "", ""], [], HEADER, ROWS[0], ["", "", ""], ROWS[1], []]),
        delimited([[*row, "", ""] for row in (HEADER, *ROWS)]),
        delimited([HEADER, ROWS[0], HEADER, ROWS[1]]),
    ],
)
def test_a_csv_file_reads_alike_however_it_was_saved(tmp_path, content):
    assert records(saved(tmp_path, "a.CSV", content)) == EXPECTED


@pytest.mark.parametrize("text", ["液压灯不亮", "漏油", "左发EEC故障", "APU无法启动。"])
def test_a_short_file_of_a_chinese_excel_is_not_garbled(tmp_path, text):
    content = f"Id,Text\r\n1,{text}\r\n".encode("gb18030")
    assert records(saved(tmp_path, "a.csv", content)) == [(text, ["1"])]


def test_a_workbook_gives_its_dates_its_rows_and_its_sheets(tmp_path):
    book = Workbook()
    for sheet, row in [(book.active, ROWS[0]), (book.create_sheet("April"), ROWS[1])]:
        for cells in (["Fault log"], [], HEADER, [datetime.fromisoformat(row[0]), *row[1:]]):
            sheet.append(cells)
    book.create_sheet("Empty")
    book.save(tmp_path / "a.xlsx")
    assert records(tmp_path / "a.xlsx") == EXPECTED
    rows = read_document(tmp_path / "a.xlsx").rows.values()
    assert [(row.sheet, row.number) for row in rows] == [("Sheet", 4), ("April", 4)]


def test_json_lines_are_records(tmp_path):
    lines = "\n\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS)
    assert records(saved(tmp_path, "a.jsonl", lines)) == EXPECTED


def test_offsets_count_in_the_cell(tmp_path):
    document = read_document(saved(tmp_path, "a.csv", CLEAN))
    quotes = [ROWS[each.page - 2][2][each.start : each.end] for each in document.sentences]
    assert quotes == [
        "液压灯不亮，检查灯座。",
        "更换灯座。",
        'The pump, marked "A"; leaks.',
        "Replaced the seal.",
    ]


def test_a_remedy_is_read_after_its_defect(tmp_path):
    content = "Corrective action,Defect\nFitted a new pump seal.,The left pump leaks oil."
    assert records(saved(tmp_path, "a.csv", content)) == [
        ("The left pump leaks oil.\n\nFitted a new pump seal.", [])
    ]


def test_an_unclear_text_column_lists_the_candidates_and_several_can_be_named(tmp_path):
    path = saved(
        tmp_path, "a.csv", "Id,Seen,Done\n1,The left pump leaks oil.,Fitted a new pump seal."
    )
    with pytest.raises(OntokeelError, match=r"candidates are: Seen, Done\. .*--text-column"):
        records(path)
    assert records(path, "seen", "DONE") == [
        ("The left pump leaks oil.\n\nFitted a new pump seal.", ["1"])
    ]
    assert records(path, "Seen, Done") == records(path, "Seen", "Done")
    with pytest.raises(OntokeelError, match=r"no column Dome.*Did you mean Done"):
        records(path, "Dome")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'Id,Text\n1,"The pump leaks.\n2,It drips.', "row 2 is not well-formed"),
        (
            "a.csv",
            "1,The left fuel pump was found to be leaking.\n2,A fan was found to be stuck.",
            "headings",
        ),
        ("a.jsonl", '{"text": "a"}\n[1]', r"a\.jsonl:2: this is not one JSON object"),
        ("a.xlsx", "not a workbook", "no workbook"),
    ],
)
def test_a_faulty_table_gives_its_cause(tmp_path, name, content, cause):
    with pytest.raises(OntokeelError, match=cause):
        records(saved(tmp_path, name, content))


def test_a_row_with_too_many_cells_is_reported_and_not_cut(tmp_path):
    document = read_document(
        saved(tmp_path, "a.csv", "Id,Text\n1,It leaks, badly.\n2,It drips.\n3,So.")
    )
    assert (list(document.unread_pages), list(document.rows)) == ([2], [3, 4])


def test_the_real_narratives_are_all_read(data):
    documents = [read_document(path) for path in (data / "sdr-narratives").glob("*.csv")]
    assert sum(bool(row.text.strip()) for each in documents for row in each.rows.values()) > 6450
    assert not any(
        "\u3400" <= c <= "\u9fff" for d in documents for s in d.sentences for c in s.text
    )


@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from(
        ["%Y-%m-%d", "%Y/%m/%d %H:%M", "%Y%m%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%Y",
         "%B %d, %Y", "%Y年%m月%d日", "%Y.%m.%d", "%Y-%m-%dT00:00:00Z"]
    ),
)  # fmt: skip
def test_a_column_of_dates_is_read_in_any_spelling(day, spelling):
    days = {2: day, 3: date(2024, 3, 25)}
    assert read_dates({row: d.strftime(spelling) for row, d in days.items()}, "Date", None) == days


def test_a_date_is_never_guessed():
    with pytest.raises(OntokeelError, match=r'row 2: "03/04/2024" .*--date-order'):
        read_dates({2: "03/04/2024"}, "Date", None)
    cells = {2: "03/04/2024", 3: "March 2024", 4: "soon", 5: "45356"}
    assert list(read_dates(cells, "Date", "dmy").values()) == [
        date(2024, 4, 3),
        None,
        None,
        date(2024, 3, 5),
    ]


@pytest.mark.parametrize(
    ("cells", "order", "day"),
    [
        (["24年3月2日"], None, date(2024, 3, 2)),
        (["24.3.2"], None, date(2024, 3, 2)),
        (["24-03-02"], "ymd", date(2024, 3, 2)),
        (["03 / 04 / 2024"], "dmy", date(2024, 4, 3)),
        (["12 03 2024"], "dmy", date(2024, 3, 12)),
        (["20032024"], "dmy", date(2024, 3, 20)),
        (["20240312"], "dmy", date(2024, 3, 12)),
        (["04.05.2024", "04.25.2024"], None, date(2024, 4, 5)),
        (["15-Mar-24", "99/03/15"], None, date(2024, 3, 15)),
        (["15/06/30"], "dmy", date(2030, 6, 15)),
        (["12032024"], "dmy", date(2024, 3, 12)),
        (["04.13.2024"], "dmy", None),
        (["04.13.2024"], "mdy", date(2024, 4, 13)),
        (["24-Mar-15"], "ymd", date(2024, 3, 15)),
        (["15/06/68"], "dmy", date(1968, 6, 15)),
        (["240302"], "ymd", date(2024, 3, 2)),
        (["03/04/24", "03/25/24"], None, date(2024, 3, 4)),
        (["Mon 03/04/2024", "Mon 25/03/2024"], None, date(2024, 4, 3)),
    ],
)
def test_a_short_year_is_read_where_the_column_or_the_user_tells_its_place(cells, order, day):
    assert read_dates(dict(enumerate(cells)), "Date", order)[0] == day


@pytest.mark.parametrize("cell", ["24-03-02", "25/03/24", "240302"])
def test_a_short_year_that_could_be_the_day_is_refused(cell):
    with pytest.raises(OntokeelError, match="or the year"):
        read_dates({2: cell}, "Date", None)


@pytest.mark.parametrize(
    ("content", "sentences"),
    [
        ("Report:,Defects in March,\nDate,Tail,Narrative\n2024-01-01,N1,The pump leaked.", 1),
        (
            "Tail,Write-up,Via\nN1,The pump leaked.,Fax\nN2,The fuel valve was stuck.,Text",
            2,
        ),
        (",Plant A,Unit 2\nid,text,date\n1,The pump leaked.,2024-01-01", 1),
        (",type,description\n0,Defect,The pump leaked.", 1),
        ("Narrative,Corrective action\nThe pump leaked.,Replaced it.", 2),
        ('Text\n"THE PUMP\nLEAKED.\nOPS CHECK WAS NOT\nGOOD."', None),
    ],
)
def test_no_text_is_lost_or_cut_by_the_layout(tmp_path, content, sentences):
    (tmp_path / "a.csv").write_text(content, encoding="utf-8")
    texts = [each.text for each in read_document(tmp_path / "a.csv").sentences]
    if sentences:
        assert (texts[0], len(texts)) == ("The pump leaked.", sentences)
    else:
        assert texts[-1] == "OPS CHECK WAS NOT GOOD."


@pytest.mark.parametrize(
    ("place", "encoding"),
    [("北京", "gb18030"), ("成都", "gb18030"), ("Zürich", "cp1252"), ("Größe", "cp1252")],
)
def test_one_foreign_word_among_english_is_not_garbled(tmp_path, place, encoding):
    content = f"Station,Narrative\n{place},Hydraulic pump leaking. Replaced the pump."
    (tmp_path / "a.csv").write_bytes(content.encode(encoding))
    assert read_document(tmp_path / "a.csv").rows[2].cells == {"Station": place}


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    sheet = (workbook := Workbook()).active
    for row in [["Tail", "Text"], ["N1", "The pump leaked."], [None, "The lamp was out."]]:
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    workbook.save(tmp_path / "a.xlsx")
    assert read_document(tmp_path / "a.xlsx").rows[3].cells == {"Tail": "N1"}


def test_sheets_may_spell_a_heading_differently(project):
    book = Workbook()
    for sheet, heading, day in [(book.active, "Date", "01"), (book.create_sheet(), "DATE", "02")]:
        sheet.append([heading, "Text"])
        sheet.append([f"2024-05-{day}", "The pump leaked."])
    book.save(project.folder / "a.xlsx")
    project.graph.extract(project.folder / "a.xlsx", "phm", extractor="rules")
    rows = project.graph.query("SELECT ?day { ?case phm:date ?day } ORDER BY ?day")
    assert [row["day"] for row in rows] == ["2024-05-01", "2024-05-02"]
