"""Word documents."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as DeflateError  # noqa: N812

import docx
from docx.opc.exceptions import OpcError
from lxml import etree

from extractors.reading.archives import check_unpacked_size
from extractors.reading.blocks import Block, Kind, typed_blocks
from extractors.reading.document import Content
from extractors.reading.raised import raised
from extractors.reading.sentences import ENDED, states_something
from kg.errors import OntokeelError

_DAMAGE = (BadZipFile, DeflateError, KeyError, ValueError, OpcError, etree.XMLSyntaxError)
_W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_NAMESPACES = {"w": _W, "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006"}
_TITLE_TAB_PAGE = re.compile(r"(?:[\d.]+\s)?[^.:\t\n]+\t\d+")
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOL_FONT = dict(
    zip(b"+-<=>DWm\xa3\xae\xb0\xb1\xb3\xb4\xb7\xb9\xbb", "+−<=>ΔΩμ≤→°±≥×•≠≈", strict=True)
)

# python-docx's own `text` leaves out tracked insertions, content controls and text boxes.
_PARAGRAPHS = etree.XPath(".//w:p[not(ancestor::mc:Fallback)]", namespaces=_NAMESPACES)
_SET = "[not(@w:val = '0' or @w:val = 'false')]"
_RUNS = etree.XPath(
    ".//w:r[count(ancestor::w:p) = $nesting][not(ancestor::w:moveFrom | ancestor::w:del)]"
    f"[not((w:rPr/w:strike | w:rPr/w:dstrike | w:rPr/w:vanish){_SET})]",
    namespaces=_NAMESPACES,
)
_IS_BOLD = etree.XPath(f"boolean(w:rPr/w:b{_SET})", namespaces=_NAMESPACES)
_IS_RAISED = etree.XPath(
    "w:rPr/w:vertAlign/@w:val = 'superscript' or w:rPr/w:rStyle/@w:val = 'FootnoteReference'",
    namespaces=_NAMESPACES,
)
_IN_TABLE = etree.XPath("boolean(ancestor::w:tbl)", namespaces=_NAMESPACES)
_NESTING = etree.XPath("count(ancestor-or-self::w:p)", namespaces=_NAMESPACES)
_SETTING = etree.XPath("string(w:pPr//*[local-name() = $name]/@w:val)", namespaces=_NAMESPACES)


def read_word(path: Path) -> Content:
    try:
        check_unpacked_size(path)
        document = docx.Document(str(path))
    except _DAMAGE as error:
        raise OntokeelError(
            f"{path}: it is damaged, encrypted or no Word document. Save it again as .docx."
        ) from error
    styles = {
        style.style_id: f"{style.name} {getattr(getattr(style, 'base_style', None), 'name', '')}"
        for style in document.styles
    }
    paragraphs = _PARAGRAPHS(document.element.body)
    return Content([block for paragraph in paragraphs for block in _blocks(paragraph, styles)])


def _blocks(paragraph: etree._Element, styles: Mapping[str, str]) -> Iterator[Block]:
    runs = _RUNS(paragraph, nesting=_NESTING(paragraph))
    text = "".join(map(_run_text, runs))
    style = styles.get(_SETTING(paragraph, name="pStyle"), "").lower()
    if style.startswith(("toc", "table of")) or _TITLE_TAB_PAGE.fullmatch(text):
        return
    is_title = len(text) < 80 and not (ENDED.search(text.rstrip()) or states_something(text))
    kind: Kind = "paragraph"
    if re.search(r"\b(heading|title)\b", style):
        kind = "heading"
    elif re.search("list (bullet|number)", style) or _SETTING(paragraph, name="numId").strip("0"):
        kind = "item"
    elif is_title and all(map(_IS_BOLD, runs)) and not _IN_TABLE(paragraph):
        kind = "heading"
    level, style_level = _SETTING(paragraph, name="ilvl"), re.search(r"\d", style)
    depth = int(level) + 1 if level.isdigit() else int(style_level[0]) if style_level else 1
    # At one level, bullets are taken to hang from numbered items.
    nesting = depth + 0.25 * ("bullet" in style) if kind == "item" or "list" in style else 0
    yield from typed_blocks(kind, text, nesting)


def _run_text(run: etree._Element) -> str:
    text = "".join(map(_text_of, run))
    return raised(text) if _IS_RAISED(run) else text


def _text_of(part: etree._Element) -> str:
    tag = etree.QName(part).localname
    if tag != "sym":
        return part.text or "" if tag == "t" else _SIGNS.get(tag, "")
    digits = re.fullmatch(r"(?i)[\dA-F]{1,4}", part.get(f"{{{_W}}}char", ""))
    code = int(digits[0], 16) if digits else 0xFFFD
    if part.get(f"{{{_W}}}font") == "Symbol":
        return _SYMBOL_FONT.get(code & 0xFF, "\ufffd")
    # The signs of Wingdings and the like are in the private-use area, as bullets are.
    return chr(code).encode(errors="replace").decode()
