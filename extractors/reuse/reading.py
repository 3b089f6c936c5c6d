"""Past reports from files: one from a document, or many from a table of problems and solutions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from extractors.reading.document import Content, Sentence, assemble_whole_blocks
from extractors.reading.files import checked_file, read_content
from extractors.reading.kinds import kind_of
from extractors.reading.tables import Table, heading_key, read_tables
from extractors.reuse.headings import RPT, Headings
from extractors.reuse.sections import parts_of
from kg.errors import OntokeelError
from kg.scripts import language_of

_COLUMNS = ("id", "problem", "solution")
_MOST_HEADINGS_NAMED = 30


@dataclass(frozen=True)
class Passage:
    text: str
    quote: str
    page: int
    start: int
    row: int | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Section:
    kind: str
    """The IRI of its class."""
    heading: str
    passages: list[Passage]
    """Paragraphs on the problem side, and findings on the solution side."""

    @property
    def text(self) -> str:
        return "\n".join(passage.text for passage in self.passages)


@dataclass(frozen=True)
class PastReport:
    id: str
    problems: list[Section]
    solutions: list[Section]

    @property
    def problem(self) -> str:
        return "\n".join(section.text for section in self.problems)


@dataclass
class Reading:
    reports: list[PastReport] = field(default_factory=list)
    pages: int = 0
    page_texts: dict[int, str] = field(default_factory=dict)
    """What offsets count in, unless that is the file."""
    unread: dict[int, str] = field(default_factory=dict)
    """By page or row, why it was left out."""


def read_reports(path: Path, headings: Headings) -> Reading:
    if kind_of(path) == "records":
        with checked_file(path):
            return _of_tables(path)
    return _of_document(path, read_content(path), headings)


def _of_document(path: Path, content: Content, headings: Headings) -> Reading:
    blocks = list(content.blocks)
    parts = parts_of(blocks, headings)
    kept = [replace(block, kind="paragraph") for part in parts for block in part.blocks]
    document = assemble_whole_blocks(replace(content, blocks=kept))

    def passage(each: Sentence) -> Passage:
        return Passage(each.text, document.quote(each), each.page, each.start)

    passages = map(passage, document.sentences)
    sections = [
        Section(str(part.heading.kind), part.heading.title, [*islice(passages, len(part.blocks))])
        for part in parts
    ]
    problems, solutions = (
        [section for section in sections if headings.is_a(section.kind, side)]
        for side in (RPT.ProblemSection, RPT.SolutionSection)
    )
    if not blocks and content.unread_pages:
        raise OntokeelError(f"{path}: {next(iter(content.unread_pages.values()))}")
    if not (problems and solutions):
        titles = list(dict.fromkeys(block.text for block in blocks if block.kind == "heading"))
        raise OntokeelError(
            f"{path}: it has no {'problem' if solutions else 'solution'} section with text, such "
            f"as {'Summary' if solutions else 'Findings or Probable cause'}. Its headings are: "
            f"{'; '.join(titles[:_MOST_HEADINGS_NAMED]) or 'none'}."
        )
    texts = {} if document.texts_are_the_file else dict(document.texts)
    report = PastReport(path.stem, problems, solutions)
    return Reading([report], content.pages, texts, dict(content.unread_pages))


def _of_tables(path: Path) -> Reading:
    """Rows of one id are one report, unless each of several sheets gives that id a problem."""
    reading = Reading()
    sides: dict[str, tuple[dict[str, Passage], dict[str, Passage]]] = {}
    for table in read_tables(path, _COLUMNS):
        taken = set(sides)
        for number, cells in _records(path, table):
            page = table.above + number
            name = cells["id"].strip() or f"{path.stem}:{page}"
            problem, findings = cells["problem"].strip(), _listed(cells["solution"])
            own_name = f"{table.sheet}:{name}"
            if own_name in sides or (name in taken and problem and problem not in sides[name][0]):
                name = own_name
            if not findings or not (problem or name in sides):
                reading.unread[page] = (
                    f"{name} has no {'problem' if findings else 'solution'} that is text."
                )
            elif language_of(f"{problem} {findings[0]}") != "en":
                reading.unread[page] = f"{name} is not in English."
            else:
                start, own = 0, sides.setdefault(name, ({}, {}))
                for side, text in [(0, problem), *((1, each) for each in findings)]:
                    if text:
                        passage = Passage(text, text, page, start, number, table.sheet)
                        own[side].setdefault(text, passage)
                    start += len(text) + 1
                reading.page_texts[page] = "\n".join([problem, *findings])
    reading.pages = len(reading.page_texts)
    reading.reports = [
        PastReport(
            name,
            [Section(str(RPT.Summary), "problem", list(problems.values()))],
            [Section(str(RPT.FindingsSection), "solution", list(findings.values()))],
        )
        for name, (problems, findings) in sides.items()
    ]
    if not reading.reports and not reading.unread:
        raise OntokeelError(f"{path}: it is empty.")
    return reading


def _records(path: Path, table: Table) -> Iterator[tuple[int, Mapping[str, str]]]:
    keys = list(map(heading_key, table.headings))
    if lacking := [name for name in _COLUMNS[1:] if name not in keys]:
        raise OntokeelError(
            f"{path}: it has no {' and no '.join(lacking)}. A record needs "
            f"{', '.join(_COLUMNS)}, and these have: {', '.join(table.headings)}."
        )
    for number, cells in table.rows:
        if overflow := table.overflow(number, cells):
            raise OntokeelError(f"{path}: {overflow}")
        yield number, dict.fromkeys(_COLUMNS, "") | dict(zip(keys, cells, strict=False))


def _listed(solution: str) -> Sequence[str]:
    """A solution is one finding, or a JSON list of them. Anything else gives none."""
    findings = [solution]
    with suppress(ValueError, RecursionError):
        parsed = json.loads(solution) if solution.startswith(("[", "{")) else findings
        findings = parsed if isinstance(parsed, list) else [parsed]
    if not all(isinstance(each, str | None) for each in findings):
        return []
    return [text for each in findings if each and (text := each.strip())]
