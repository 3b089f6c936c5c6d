"""Telling the entries of a table of contents from tables and checklists that end in numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from extractors.reading.lines import Line
from extractors.rules.english import reads_as_clause

PAGE = r"(?:\d{1,4}|[ivxlc]{1,7}|\w{1,4}(?:(?:[-–.]| - )\d{1,4}){1,3})"
_LEADER = re.compile(rf"(?:(?:[-.·_] ?){{4}}|…)\s*(?:page )?{PAGE}$", re.I)
_TITLE_GAP_PAGE = re.compile(rf"(?:[\d.-]+\s+)?(?P<title>\S+(?: \S+)*)(?P<gap>\s+)(?P<page>{PAGE})")
_LONGEST_ENTRY = 300


def is_contents_entry(text: str) -> bool:
    """Whether a line is no more than a title, a leader and a page number.

    >>> is_contents_entry("Pitch control . . . . . 27-4"), is_contents_entry("FLAPS ...... SET")
    (True, False)
    """
    return bool(_LEADER.search(text.rstrip()[-40:])) and not re.search(r"[a-z]\. [A-Z]\w", text)


def without_contents(pages: Sequence[Sequence[list[Line]]]) -> Iterator[list[Line]]:
    """Each page's lines, given by rows, without those of contents."""
    titles = {_title(row[-1].text) for rows in pages for row in rows if _is_bare(row)}
    for rows in pages:
        entries = [*_with_leaders(rows), *_without_leaders(rows, titles)]
        dropped = {line for entry in entries for line in entry}
        if len(entries) > 1:
            dropped.update(_wrapped_titles(rows, {entry[0] for entry in entries}))
        yield [line for row in rows for line in row if line not in dropped]


def _with_leaders(rows: Sequence[list[Line]]) -> Iterator[list[Line]]:
    for row in rows:
        for index, line in enumerate(row):
            beside = row[index + 1 : index + 2]
            for entry in ([line], [line, *(part for part in beside if not _title(part.text))]):
                if is_contents_entry(" ".join(part.text for part in entry)):
                    # The title may stand apart from its leader, and a number from its title.
                    apart = index and (not _title(line.text) or not _title(row[index - 1].text))
                    yield [row[index - 1], *entry] if apart else entry
                    break


def _without_leaders(rows: Sequence[list[Line]], titles: set[str]) -> Iterator[list[Line]]:
    """A title and a number apart are an entry if the title comes again, or the numbers rise."""
    texts = ("  ".join(line.text for line in row) for row in rows)
    parsed = zip(rows, (_TITLE_GAP_PAGE.fullmatch(t[:_LONGEST_ENTRY]) for t in texts), strict=True)
    for _, group in groupby(parsed, key=lambda pair: pair[1] is None):
        run = [(row, match) for row, match in group if match]
        pages = [[int(n) for n in re.findall(r"\d+", match["page"])] for _, match in run]
        rises = len(run) > 2 and pages == sorted(pages) and pages[0] != pages[-1]
        for row, match in run:
            is_apart, title = match["gap"] != " ", _title(match["title"])
            is_listed = run[1:] and " " in title and not reads_as_clause(match["title"])
            if (is_apart and rises) or (title in titles and (is_apart or is_listed)):
                yield row


def _wrapped_titles(rows: Sequence[list[Line]], entries: set[Line]) -> Iterator[Line]:
    """An entry too long for one line has its page number on the next."""
    for (above, *beside), below in pairwise(rows):
        is_near = below[0].top - above.top < 1.6 * above.size
        if below[0] in entries and is_near and not beside and not above.text.endswith((".", ":")):
            yield above


def _is_bare(row: Sequence[Line]) -> bool:
    return len(row) == 1 and not re.search(r"\d\.?$", row[0].text)


def _title(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text[:_LONGEST_ENTRY].lower()))
