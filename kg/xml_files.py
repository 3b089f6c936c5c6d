"""Parsing XML so that it reads no other file, and finding the line of a later parser's error."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lxml import etree

from kg.errors import OntokeelError

_START_TAG = re.compile(rb"<[^/]")


@dataclass(frozen=True)
class Xml:
    root: etree._Element

    @cached_property
    def plain(self) -> bytes:
        """The document in UTF-8, with its entities expanded and without comments."""
        return etree.tostring(self.root, encoding="utf-8", xml_declaration=False)

    def line_at(self, position: int) -> int | None:
        """The file's line for a position in `plain`."""
        started = max(len(_START_TAG.findall(self.plain, 0, position + 1)), 1)
        return list(self.root.iter())[started - 1].sourceline


def read_xml(path: Path) -> Xml:
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except OSError as error:
        raise OntokeelError(f"{path}: {error.strerror}.") from error
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        aside = " Entities that name a file are never read." if "Entity" in cause else ""
        raise OntokeelError(
            f"{path}:{error.lineno}: this is not well-formed XML: {cause}.{aside}"
        ) from error
    return Xml(root)
