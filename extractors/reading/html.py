"""HTML."""

import re
from collections.abc import Iterator
from pathlib import Path

import lxml.html
from lxml import etree

from extractors.reading.blocks import Block, Kind, typed_blocks
from extractors.reading.document import Content
from extractors.reading.raised import raised
from kg.errors import OntokeelError
from kg.text_files import read_text

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = _HEADINGS | frozenset(
    "address article aside blockquote body caption dd details div dl dt figcaption figure form "
    "header hr li main ol p pre section summary table td th tr ul".split()
)
_UNREAD = etree.XPath(
    "//head | //script | //style | //template | //noscript | //svg | //nav | //footer | //del | //s"
    " | //strike | //sup[a] | //body//*[@hidden or contains(@style, 'line-through')"
    " or contains(translate(@style, ' ', ''), 'display:none')]"
    " | //header[not(ancestor::article | ancestor::section | ancestor::main)]"
    "/*[not(descendant-or-self::h1 | descendant-or-self::h2)]"
)


def read_html(path: Path) -> Content:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(read_text(path).encode(), parser)
    # The parser would else drop all that follows, in silence.
    for error in parser.error_log.filter_from_fatals():
        raise OntokeelError(
            f"{path}: the HTML cannot be read at line {error.line}: {error.message}"
        )
    if root is None:
        return Content([])
    for element in _UNREAD(root):
        element.drop_tree()
    for element in list(root.iter("sup")):
        element.text, element[:] = raised(element.text_content()), []
    return Content(list(_blocks(root)))


def _blocks(root: lxml.html.HtmlElement) -> Iterator[Block]:
    parts: list[str] = []
    kind: Kind = "paragraph"
    depth = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        opens = event == "start"
        if element.tag in _BLOCKS:
            text = "".join(parts)
            parts.clear()
            yield from typed_blocks(kind, text, depth)
            # An item's words may stand in a paragraph of their own.
            if text.strip() or not opens:
                kind = "paragraph"
            if element.tag in ("ul", "ol"):
                depth += 1 if opens else -1
            if opens and (element.tag in _HEADINGS or element.tag == "li"):
                kind = "item" if element.tag == "li" else "heading"
        if opens and element.tag == "br":
            parts.append("\n")
        words = (element.text if opens else element.tail) or ""
        parts.append(words if element.tag == "pre" else re.sub(r"\s+", " ", words))
