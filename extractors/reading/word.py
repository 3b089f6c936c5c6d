"""Word documents."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from zipfile import BadZipFile, ZipFile
from zlib import error as DeflateError  # noqa: N812

import docx
from lxml import etree

from extractors.reading.blocks import Block, Kind, typed_blocks
from extractors.reading.document import Content
from extractors.reading.noise import is_contents_entry
from kg.errors import OntokeelError

_LARGEST_UNPACKED = 1 << 30
_W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_NAMESPACES = {"w": _W, "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006"}
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

# python-docx's own `text` leaves out tracked insertions, content controls and text boxes.
_PARAGRAPHS = etree.XPath(".//w:p[not(ancestor::mc:Fallback)]", namespaces=_NAMESPACES)
_RUN_PARTS = etree.XPath(
    ".//w:r[not(ancestor::w:moveFrom | ancestor::w:del | w:rPr/w:strike[not(@w:val)])]"
    "[count(ancestor::w:p) = $nesting]/*",
    namespaces=_NAMESPACES,
)
_NESTING = etree.XPath("count(ancestor-or-self::w:p)", namespaces=_NAMESPACES)
_SETTING = etree.XPath("string(w:pPr//*[local-name() = $name]/@w:val)", namespaces=_NAMESPACES)


def read_word(path: Path) -> Content:
    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
                raise OntokeelError(f"{path}: it unpacks to more than 1 GiB. Split it.")
        document = docx.Document(str(path))
    except (BadZipFile, DeflateError, KeyError, ValueError, etree.XMLSyntaxError) as error:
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
    parts = [
        (etree.QName(part).localname, part.text or "")
        for part in _RUN_PARTS(paragraph, nesting=_NESTING(paragraph))
    ]
    text = "".join(words if tag == "t" else _SIGNS.get(tag, "") for tag, words in parts)
    style = styles.get(_SETTING(paragraph, name="pStyle"), "").lower()
    if style.startswith(("toc", "table of")) or is_contents_entry(text):
        return
    kind: Kind = "paragraph"
    if re.search(r"\b(heading|title)\b", style):
        kind = "heading"
    elif "list" in style or _SETTING(paragraph, name="numId") not in ("", "0"):
        kind = "item"
    level, style_level = _SETTING(paragraph, name="ilvl"), re.search(r"\d", style)
    depth = int(level) + 1 if level.isdigit() else int(style_level[0]) if style_level else 1
    yield from typed_blocks(kind, text, depth)
