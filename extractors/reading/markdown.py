"""Markdown."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from extractors.reading.blocks import Block, Kind, Origin
from extractors.reading.document import Content
from kg.errors import OntokeelError
from kg.text_files import read_text

_DEEPEST = 100
_PARSER = MarkdownIt("commonmark", {"maxNesting": _DEEPEST, "html": False})
_PARSER.enable(["table", "strikethrough"])
_UNSEEN = re.compile(r"\A---\r?\n\w+:.*?\n---(?=\s)|<!--(?:(?!<!--).)*?-->", re.S)
_LINK_WITHIN = re.compile(r"\[[^\]]*\]\(#[^)]*\)")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def read_markdown(path: Path) -> Content:
    source = read_text(path)
    # Front matter and comments are blanked rather than cut, so that offsets stay as they are.
    seen = _UNSEEN.sub(lambda unseen: re.sub(r"[^\r\n]", " ", unseen[0]), source)
    return Content(list(_blocks(seen, path)), source=source, without_markup=_without_markup)


def _blocks(source: str, path: Path) -> Iterator[Block]:
    line_starts = [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", source))]
    tokens = _PARSER.parse(source)
    cursor = 0
    for index, token in enumerate(tokens):
        if token.level >= _DEEPEST - 2:
            raise OntokeelError(f"{path}: its lists or quotes nest deeper than {_DEEPEST // 2}.")
        if token.type != "inline" or not token.map or _LINK_WITHIN.fullmatch(token.content):
            continue
        cursor = max(cursor, line_starts[token.map[0]])
        lines = [line.strip() for line in token.content.split("\n")]
        origins, length = [], 0
        for line in lines:
            # A table's cell has lost its escapes, so only what comes before one is looked for.
            cursor = max(source.find(re.split("[|\ufffd]", line)[0], cursor), cursor)
            origins.append(Origin(length, 1, cursor))
            cursor, length = cursor + len(line), length + len(line) + 1
        kind: Kind = "paragraph"
        if tokens[index - 1].type == "heading_open":
            kind = "heading"
        elif tokens[index - 2].type == "list_item_open":
            kind = "item"
        yield Block(kind, " ".join(lines), token.level, tuple(origins))


def _without_markup(text: str) -> str:
    words, struck = [], 0
    for token in _PARSER.parseInline(_TAG.sub(" ", text))[0].children or ():
        if token.tag == "s":
            struck += token.nesting
        elif token.type in ("text", "code_inline") and not struck:
            words.append(token.content)
    return "".join(words).strip("*_")
