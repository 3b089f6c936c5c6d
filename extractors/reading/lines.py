"""Lines of text and their place on a page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

WIDE_GAP = 0.9
"""In font sizes: wider than a space between words, narrower than a gutter."""
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass(frozen=True, slots=True)
class Line:
    """A run of text with no wide gap in it. Distances count from the page's top left corner."""

    text: str
    page: int
    left: float
    right: float
    top: float
    size: float
    bold: bool = False
    offset: int = 0
    """Where the line starts in a plain text file."""

    def shares_row_with(self, other: "Line") -> bool:
        middle, other_middle = self.top + self.size / 2, other.top + other.size / 2
        smaller, larger = sorted((self.size, other.size))
        # Wide enough for a subscript, and no wider beside a large title.
        reach = 0.6 * min(larger, 1.5 * smaller)
        return self.page == other.page and abs(middle - other_middle) < reach


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    height: float | None = None
    """Unknown for plain text, whose pages have no margins."""


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines grouped by height on the page, from the top, and each row from the left."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top):
        if rows and line.shares_row_with(rows[-1][0]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def body_size(lines: Iterable[Line]) -> float:
    """The size that most of the text is set in."""
    letters: Counter[float] = Counter()
    for line in lines:
        letters[round(line.size, 1)] += len(line.text)
    return max(letters, key=letters.__getitem__, default=1.0)


def unligatured(text: str) -> str:
    return text.translate(_LIGATURES)
