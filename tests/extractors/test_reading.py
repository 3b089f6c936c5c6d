import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from extractors.reading.files import read_document
from extractors.reading.sentences import sentence_spans
from ontokeel import OntokeelError

EXPECTED = [
    ("Pitch control", "The ELAC controls the elevators."),
    ("Pitch control", "It turns by 30° at most."),
    ("Pitch control", "The system has:"),
    ("Pitch control", "The system has: two pumps,"),
    ("Pitch control", "The system has: one valve."),
]
MANUALS = {
    "a.txt": "PITCH\n\nPitch control\n=====\n\n"
    "The ELAC controls\nthe elevators. It turns by 30° at most.\n\n"
    "The system has:\n  - two pumps,\n  - one valve.\n",
    "a.md": "---\ntitle: The SEC drives it.\n---\n"
    "- [Pitch control](#pitch)\n\n## Pitch *control*\n\n"
    "The **ELAC** controls\nthe [elevators](e.md). It turns by 30° at most. <!-- Old. -->\n\n"
    "```\nThe code runs.\n```\n\nThe system has:\n\n* two pumps,\n* one ~~old~~ valve.\n",
    "a.html": "<title>A title.</title><nav>Go home.</nav><script>Run it.</script>"
    "<h2>Pitch control</h2>"
    "<p>The <b>ELAC</b> controls\nthe elevators. It turns by 30° at most.<p>The system has:"
    "<ul><li>two pumps,<li><p>one <del>old</del> valve.</p></ul><footer>All ours.</footer>",
}


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_document(tmp_path / name)


def sections_and_texts(document):
    return [(sentence.section, sentence.text) for sentence in document.sentences]


@pytest.mark.parametrize("name", MANUALS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_format_gives_the_same_sentences_however_it_was_saved(
    tmp_path, name, line_end, encoding
):
    content = MANUALS[name].replace("\n", line_end).encode(encoding)
    assert sections_and_texts(read(tmp_path, name, content)) == EXPECTED


def test_word_gives_the_same_sentences_with_tracked_changes_applied(tmp_path):
    manual = docx.Document()
    manual.sections[0].header.paragraphs[0].text = "The header says little."
    manual.add_paragraph("Pitch control\t2")
    manual.add_heading("Pitch control", 2)
    paragraph = manual.add_paragraph("The ELAC controls the ")
    for change in (
        "<w:del {}><w:r><w:delText>flaps</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>elevators.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run("12").font.superscript = True
    manual.add_table(1, 1).cell(0, 0).text = "It turns by 30° at most."
    manual.add_paragraph("The system has:")
    manual.add_paragraph("two pumps,", "List Bullet")
    manual.add_paragraph("• one valve.")
    manual.save(tmp_path / "a.docx")
    assert sections_and_texts(read_document(tmp_path / "a.docx")) == EXPECTED


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_offsets_count_code_points_in_the_file(tmp_path, name):
    text = "😀 液压 is here.\r\n\r\n  The ELAC\r\ncontrols it. It has:\r\n- a rod\r\n"
    document = read(tmp_path, name, text)
    assert [text[each.start : each.end] for each in document.sentences[1:]] == [
        "The ELAC\r\ncontrols it.",
        "It has:",
        "It has:\r\n- a rod",
    ]


@pytest.mark.parametrize("page_end", ["\f", "\n"])
def test_printed_text_loses_its_running_lines(tmp_path, page_end):
    bodies = [
        "The pump feeds the",
        "valve at all times.",
        "The rudder moves.",
        "The flap does too.",
    ]
    text = "".join(
        f"OSPREY MANUAL\n\n{body}\n\nIssue 4 - Page {n}{page_end}"
        for n, body in enumerate(bodies, 1)
    )
    assert [(each.page, each.text) for each in read(tmp_path, "a.txt", text).sentences] == [
        (1, "The pump feeds the valve at all times."),
        (3, "The rudder moves."),
        (4, "The flap does too."),
    ]


def test_lines_without_full_stops_are_sentences_and_not_headings(tmp_path):
    lines = [
        "ELAC controls the elevators",
        "THE SEC CONTROLS THE SPOILERS",
        "FAC 1 controls the rudder",
    ]
    assert [each.text for each in read(tmp_path, "a.txt", "\n\n".join(lines)).sentences] == lines


def test_text_without_end_comes_in_overlapping_parts(tmp_path):
    document = read(tmp_path, "a.txt", " ".join(f"w{n}" for n in range(6000)))
    assert max(len(each.text) for each in document.sentences) <= 10_000
    assert all(
        any(f"w{n} w{n + 1}" in each.text for each in document.sentences) for n in range(5999)
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"PK not a zip", "damaged"),
        ("a.doc", b"old", "not read"),
        ("a.txt", b" \n", "empty"),
        ("a.txt", bytes(range(256)) * 4, "not text"),
        ("a.html", b"<div>" * 5000 + b"Deep.", "cannot be read"),
        ("a.md", b">" * 500 + b" Deep.", "nest deeper"),
    ],
)
def test_an_unreadable_file_gives_its_cause(tmp_path, name, content, cause):
    with pytest.raises(OntokeelError, match=cause):
        read(tmp_path, name, content)


PIECES = st.sampled_from(
    [*"\n\n\r\f\t .:-•#*|>[]()<&\\é液1aA", "The rod ", "has", "1. ", "- ", "<p>", "<li>"]
)


@given(st.lists(PIECES, max_size=60).map("".join), st.sampled_from(["a.txt", "a.md", "a.html"]))
def test_any_text_is_read_into_quotes_or_refused(tmp_path_factory, text, name):
    try:
        document = read(tmp_path_factory.getbasetemp(), name, text)
    except OntokeelError as error:
        assert "empty" in str(error)
        return
    assert all(document.quote(sentence).strip() for sentence in document.sentences)


@given(st.text("ab A1.!? \n", max_size=40))
def test_sentences_cover_the_whole_text(text):
    joined = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(joined.split()) == "".join(text.split())


RULES = [f"{n}号主变检修前，值班员应断开{n}01开关。" for n in (1, 2, 3)]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        (
            "a.txt",
            "L. AILERON LEAKING.\n\nR. AILERON STUCK.",
            ["L. AILERON LEAKING.", "R. AILERON STUCK."],
        ),
        ("a.txt", "Set it to L. Pump 1 runs.", ["Set it to L.", "Pump 1 runs."]),
        (
            "a.txt",
            "Do not:\n\nK. Open it.\nL. Close it.\nM. Test it.",
            ["Do not:", "Do not: Open it.", "Do not: L. Close it.", "Do not: Test it."],
        ),
        (
            "a.txt",
            "不得：\n一、二号主变停运；\n二、二号母线停运；\n三、合闸。",
            ["不得：", "不得：一、二号主变停运；", "不得：二号母线停运；", "不得：合闸。"],
        ),
        ("a.txt", "一、二号主变不得同时停运。", ["一、二号主变不得同时停运。"]),
        ("a.txt", "严禁带负荷拉合隔离开关\n\n应验电。", ["严禁带负荷拉合隔离开关", "应验电。"]),
        (
            "a.txt",
            "- SEC 3 controls spoiler 2\n- SEC 1 controls spoiler 3\n- SEC 2 controls spoiler 5.",
            ["SEC 3 controls spoiler 2", "SEC 1 controls spoiler 3", "SEC 2 controls spoiler 5."],
        ),
        (
            "a.txt",
            "".join(f"{rule}\n应{verb}。\n\f" for rule, verb in zip(RULES, "甲乙丙", strict=True)),
            [
                text
                for rule, verb in zip(RULES, "甲乙丙", strict=True)
                for text in (rule, f"应{verb}。")
            ],
        ),
        (
            "a.html",
            "<p>The pump<sup>1</sup> gives 10<sup>3</sup> psi on 4 mm<sup>2</sup>.",
            ["The pump gives 10³ psi on 4 mm²."],
        ),
        (
            "a.html",
            "<p>The ELAC<sup><b>1</b>,2</sup> is the 2<sup>nd</sup>.",
            ["The ELAC is the 2nd."],
        ),
        (
            "a.md",
            "The ELAC<sup>1</sup> and SEC^2^ set V<sub>1</sub>.[^3] It has 4 m<sup>2</sup>.\n\n"
            "[^3]: The FAC<sup>[4](#note)</sup> helps.",
            ["The ELAC and SEC set V1.", "It has 4 m².", "The FAC helps."],
        ),
        ("a.md", "It turns.<sup>1</sup> It stops.", ["It turns.", "It stops."]),
        ("a.txt", "A ¹⁄8 inch rod takes 1¹/2 g at 30⁰.", ["A ¹⁄8 inch rod takes 1¹/2 g at 30⁰."]),
        ("a.txt", "The ELAC¹ and SEC 1² take 10⁻³ s.", ["The ELAC and SEC 1 take 10⁻³ s."]),
        ("a.md", "It drives the <S id=a>old <b>flap</b></S> slat.", ["It drives the slat."]),
    ],
)
def test_words_that_look_like_layout_are_kept(tmp_path, name, content, texts):
    assert [each.text for each in read(tmp_path, name, content).sentences] == texts


def test_word_keeps_a_bold_warning_and_a_symbol(tmp_path):
    manual = docx.Document()
    manual.add_paragraph().add_run("Never open disconnectors under load!").bold = True
    paragraph = manual.add_paragraph("It has ")
    symbol = '<w:r {}><w:sym w:font="Symbol" w:char="F0A3"/><w:t>300 psi.</w:t></w:r>'
    paragraph._p.append(parse_xml(symbol.format(nsdecls("w"))))
    manual.save(tmp_path / "a.docx")
    assert sections_and_texts(read_document(tmp_path / "a.docx")) == [
        (None, "Never open disconnectors under load!"),
        (None, "It has ≤300 psi."),
    ]
