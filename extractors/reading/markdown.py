"""Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from extractors.reading.blocks import Block, Kind, joined_block
from extractors.reading.contents import is_contents_entry
from extractors.reading.document import Content
from extractors.reading.hyphens import Hyphens
from extractors.reading.numbering import opens_passage
from extractors.reading.raised import raised
from kg.errors import OntokeelError
from kg.text_files import read_text

_DEEPEST = 100
_PARSER = MarkdownIt("commonmark", {"maxNesting": _DEEPEST, "html": False})
_PARSER.enable("table")
_FOOTNOTE_LABEL = r"\[\^[^\]\s]{1,40}\]"
_UNSEEN = re.compile(
    r"\A---\s+(?:#[^\r\n]*\s+)*\w+:.*?[\r\n]---(?=\s)|<!--(?:(?!<!--).)*?-->"
    r"|(?<!~)~~(?!~)[^~]{1,2000}~~|(?i:<(del|s|strike)(?:\s[^<>]*)?>.{0,2000}?</\1>)"
    r"|(?<=[.!?])(?:" + _FOOTNOTE_LABEL + r"|<sup>.{0,200}?</sup>)",
    re.S,
)
_RAISED = re.compile(r"<sup>(.{0,200}?)</sup>|\^([\d,-]{1,9})\^", re.I)
_FOOTNOTE = re.compile(_FOOTNOTE_LABEL + r":?|<sup>(?:\[|<a ).{0,200}?</sup>", re.I)
_INLINE_TAG = re.compile(r"</?(?:sub|b|i|u|em|strong)>", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def read_markdown(path: Path) -> Content:
    source = read_text(path)
    # Front matter, comments, struck-out text and the footnote marks that hide a sentence's end
    # are blanked, so that offsets stay as they are.
    # Ordinary spaces would make what follows them an indented code block.
    seen = _UNSEEN.sub(lambda unseen: re.sub(r"[^\r\n]", "\xa0", unseen[0]), source)
    return Content(list(_blocks(seen, path)), source=source, without_markup=_without_markup)


def _blocks(source: str, path: Path) -> Iterator[Block]:
    line_starts = [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", source))]
    tokens = _PARSER.parse(source)
    hyphens, cursor = Hyphens(source.splitlines()), 0
    for index, token in enumerate(tokens):
        if token.level >= _DEEPEST - 2:
            raise OntokeelError(f"{path}: its lists or quotes nest deeper than {_DEEPEST // 2}.")
        if token.type != "inline" or not token.map:
            continue
        cursor = max(cursor, line_starts[token.map[0]])
        lines = []
        for line in map(str.strip, token.content.split("\n")):
            # A table's cell has lost its escapes, so only what comes before one is looked for.
            cursor = max(source.find(re.split("[|\ufffd]", line)[0], cursor), cursor)
            if line and not is_contents_entry(line):
                lines.append((line, 1, cursor))
            cursor += len(line)
        kind: Kind = "paragraph"
        if tokens[index - 1].type == "heading_open":
            kind = "heading"
        elif tokens[index - 2].type == "list_item_open":
            kind = "item"
        starts = (n for n in range(1, len(lines)) if opens_passage(lines[n - 1][0], lines[n][0]))
        for start, end in pairwise([0, *starts, len(lines)] if lines else []):
            yield joined_block(kind, token.level, lines[start:end], hyphens)


def _without_markup(text: str) -> str:
    text = _RAISED.sub(lambda mark: raised(mark[1] or mark[2] or ""), _FOOTNOTE.sub("", text))
    tokens = _PARSER.parseInline(_TAG.sub(" ", _INLINE_TAG.sub("", text)))[0].children or ()
    return "".join(each.content for each in tokens if each.type in ("text", "code_inline")).strip(
        "*_"
    )
