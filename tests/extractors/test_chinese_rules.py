"""Chapters, articles, lists and hard-wrapped lines of Chinese rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.reading.files import read_document

PARAGRAPHS = [
    "第三章　事故处理",
    "第八条　断路器发生非全相运行时，运行人员应立即拉开该断路器。随后依照本规程第二条的规定汇报。",
    "第九条　线路检修时，运行人员不得有下列行为：",
    "（一）合上线路两侧的断路器和隔离开关；",
    "（二）拆除接地线。",
]
EXPECTED = [
    ("第八条", "断路器发生非全相运行时，运行人员应立即拉开该断路器。"),
    ("第八条", "随后依照本规程第二条的规定汇报。"),
    ("第九条", "线路检修时，运行人员不得有下列行为："),
    ("第九条", "线路检修时，运行人员不得有下列行为：合上线路两侧的断路器和隔离开关；"),
    ("第九条", "线路检修时，运行人员不得有下列行为：拆除接地线。"),
]


def read(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    sentences = read_document(folder / name).sentences
    assert {each.section for each in sentences} == {"第三章 事故处理"}
    return [(each.article, each.text) for each in sentences]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n".join(PARAGRAPHS)),
        ("a.txt", "\r\n\r\n".join(f"　　{each}" for each in PARAGRAPHS)),
        ("a.md", "## " + "\n\n".join(PARAGRAPHS)),
        ("a.md", "\n".join(PARAGRAPHS)),
        ("a.html", "".join(f"<p>{each}</p>" for each in PARAGRAPHS)),
    ],
)
def test_each_format_gives_the_articles_and_keeps_a_ban_with_its_items(tmp_path, name, text):
    assert read(tmp_path, name, text) == EXPECTED


@given(st.integers(12, 40), st.sampled_from(["a.txt", "a.md"]))
def test_hard_wrapped_lines_are_joined_without_spaces(tmp_path_factory, width, name):
    lines = (each[at : at + width] for each in PARAGRAPHS for at in range(0, len(each), width))
    assert read(tmp_path_factory.mktemp("wrapped"), name, "\n".join(lines)) == EXPECTED


def test_a_statute_has_its_articles_and_chapters(data):
    [statute] = (data / "dispatch-zh").glob("电网调度管理条例*")
    sentences = read_document(statute).sentences
    assert len({each.article for each in sentences} - {None}) == 33
    assert {each.section for each in sentences if each.article == "第九条"} == {"第二章 调度系统"}
