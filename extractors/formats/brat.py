"""brat's standoff: each text in a .txt file, and its labels in an .ann file beside it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from extractors.formats.offsets import as_quoted
from extractors.formats.records import (
    Losses,
    Placed,
    Record,
    check_span,
    entities_of,
    entity,
    index_of,
    keeping,
    labelled,
    numbered_lines,
    one_word,
    reading,
    relation,
    relations_of,
)
from kg.errors import OntokeelError
from kg.text_files import read_text

_NOT_MODELLED = {
    "E": "brat events",
    "A": "brat attributes",
    "M": "brat attributes",
    "N": "brat normalisations",
    "#": "brat notes",
    "*": "brat equivalences",
}
_SPAN = re.compile(r"(T\S+)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?")
_RELATION = re.compile(r"R\S+\t(\S+) ([^\s:]+):(\S+) [^\s:]+:(\S+)\s*")
_LINE = re.compile(r"[^\r\n]+")
_FILE_NAME = re.compile(r"\w[\w.-]{0,59}")
_NEEDS = "this is not a line of brat's standoff form, in which a tab follows the id."


def read(path: Path, losses: Losses) -> Iterator[Placed]:
    files = sorted(path.rglob("*.ann"), key=_natural) if path.is_dir() else [path]
    for file in (each.with_suffix(".ann") for each in files):
        if not file.with_suffix(".txt").is_file():
            raise OntokeelError(f"{file}: brat needs its text beside it, as {file.stem}.txt.")
        yield str(file), {"id": file.stem} | _document(file, losses)


def write(records: Sequence[Placed], losses: Losses) -> dict[str, str]:
    """The files of a folder, by name."""
    files = {"annotation.conf": _configuration([record for _, record in records])}
    for name, (place, record) in zip(_names(records), records, strict=True):
        losses.add_context(place, record)
        files[f"{name}.txt"] = record["text"]
        files[f"{name}.ann"] = "".join(f"{line}\n" for line in _standoff(place, record, losses))
    return files


def _natural(file: Path) -> str:
    """A key that puts 2 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), file.as_posix())


def _document(file: Path, losses: Losses) -> Record:
    text = read_text(file.with_suffix(".txt"))
    marks: list[tuple[str, re.Match[str]]] = []
    arrows: list[tuple[str, re.Match[str]]] = []
    left_out: set[str] = set()
    for place, line in numbered_lines(file):
        if found := _SPAN.fullmatch(line):
            marks.append((place, found))
        elif found := _RELATION.fullmatch(line):
            arrows.append((place, found))
        elif line[:1] in _NOT_MODELLED and "\t" in line:
            losses.add(place, _NOT_MODELLED[line[0]])
            left_out.add(line.split("\t")[0])
        elif line.strip():
            raise OntokeelError(f"{place}: {_NEEDS}")
    spans = _spans(text, marks, losses)
    left_out |= {mark[1] for _, mark in marks} - spans.keys()
    return labelled(text, spans.values(), _relations(arrows, list(spans), left_out, losses))


def _spans(
    text: str, marks: Sequence[tuple[str, re.Match[str]]], losses: Losses
) -> dict[str, Record]:
    """By id. brat cuts a span at each line break, so fragments with only spaces between are one."""
    offsets = [[int(number) for number in re.findall(r"\d+", mark[3])] for _, mark in marks]
    hulls = [entity(at[0], at[-1], mark[2]) for at, (_, mark) in zip(offsets, marks, strict=True)]
    hulls = as_quoted(text, hulls, [mark[4] for _, mark in marks])
    spans: dict[str, Record] = {}
    for (place, mark), hull, at in zip(marks, hulls, offsets, strict=True):
        if mark[1] in spans:
            raise OntokeelError(f"{place}: the id {mark[1]} is used twice.")
        gaps = list(pairwise(at))[1::2]
        if any(text[end:start].strip() or end > start for end, start in gaps):
            losses.add(place, "discontinuous spans")
            continue
        with reading(place, _NEEDS):
            check_span(text, hull, mark[4])
        spans[mark[1]] = hull
    return spans


def _relations(
    arrows: Sequence[tuple[str, re.Match[str]]], ids: list[str], left_out: set[str], losses: Losses
) -> Iterator[Record]:
    indexes = {name: index for index, name in enumerate(ids)}
    for place, arrow in arrows:
        label, first_role, *ends = arrow.groups()
        if left_out.intersection(ends):
            losses.add(place, "relations of events or of discontinuous spans")
            continue
        with reading(place, _NEEDS):
            head, tail = (index_of(indexes, end) for end in ends)
        yield relation(tail, head, label) if first_role == "Arg2" else relation(head, tail, label)


def _names(records: Sequence[Placed]) -> list[str]:
    """The ids, if they make distinct file names on every system. Otherwise numbers."""
    ids = [str(record.get("id", "")) for _, record in records]
    if len({name.casefold() for name in ids if _FILE_NAME.fullmatch(name)}) == len(ids):
        return ids
    return [str(number).zfill(len(str(len(ids)))) for number in range(1, len(ids) + 1)]


def _standoff(place: str, record: Record, losses: Losses) -> Iterator[str]:
    text = record["text"]
    spans = [
        None if {text[span["start"]], text[span["end"] - 1]} & {"\r", "\n"} else span
        for span in entities_of(record)
    ]
    why = "spans that start or end with a line break"
    entities, relations = keeping((place, record), spans, why, losses)
    for number, span in enumerate(entities, 1):
        lines = list(_LINE.finditer(text, span["start"], span["end"]))
        offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
        quote = " ".join(line[0] for line in lines)
        yield f"T{number}\t{one_word(span['label'], place, losses)} {offsets}\t{quote}"
    for number, link in enumerate(relations, 1):
        label = one_word(link["label"], place, losses)
        yield f"R{number}\t{label} Arg1:T{link['head'] + 1} Arg2:T{link['tail'] + 1}"


def _configuration(records: Sequence[Record]) -> str:
    classes, relations = (
        sorted({one_word(each["label"], "", Losses()) for record in records for each in of(record)})
        for of in (entities_of, relations_of)
    )
    lines = [
        "[entities]",
        *classes,
        "[relations]",
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        *(f"{label}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in relations),
        "[events]",
        "[attributes]",
    ]
    return "\n".join(lines) + "\n"
