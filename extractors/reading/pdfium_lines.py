"""A PDF's lines, as pdfium finds them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.reading.lines import WIDE_GAP, Line, Page, unligatured
from extractors.reading.raised import is_raised, raised

# pdfium gives U+FFFE, and no line break, for a hyphen at the end of a line.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"(?<=.)[-−]?\d+")
_LETTER = re.compile(r"\S")

_Box = tuple[float, float, float, float]


def pdfium_pages(pdf: pdfium.PdfDocument) -> Iterator[Page]:
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
            yield _PageText(text, index + 1, page.get_cropbox()).page()


class _PageText:
    """Asks pdfium about the two ends of each line only: a call for each letter is slow."""

    def __init__(self, text: pdfium.PdfTextPage, number: int, bounds: _Box) -> None:
        self._text, self._number, self._bounds = text, number, bounds
        self._letters: str = text.get_text_range()
        if len(self._letters) != text.count_chars():
            codes = (raw.FPDFText_GetUnicode(text, at) for at in range(text.count_chars()))
            self._letters = "".join(map(_letter, codes))

    def page(self) -> Page:
        spans = [(m.start(), m.start() + len(m[0].rstrip())) for m in _LINE.finditer(self._letters)]
        settings = [self._setting(start) for start, _ in spans]
        letters_by_angle: Counter[int] = Counter()
        for (start, end), (angle, _) in zip(spans, settings, strict=True):
            letters_by_angle[angle] += end - start
        upright = max(letters_by_angle, key=letters_by_angle.__getitem__, default=0)
        lines = [
            self._line(part, upright)
            for span, (angle, size) in zip(spans, settings, strict=True)
            # Text at another angle is a watermark, a note in the margin or an axis's label.
            if abs(angle - upright) <= 3
            for part in self._parts(span, size, upright)
        ]
        _, top, _, bottom = self._turned(self._bounds, upright)
        return Page(lines, bottom - top)

    def _parts(self, span: tuple[int, int], size: float, angle: int) -> Iterator[tuple[int, int]]:
        start, end = span
        count = self._text.count_rects(start, end - start)
        boxes = [self._turned(self._text.get_rect(index), angle) for index in range(count)]
        if any(_apart(one, other, size) for one, other in pairwise(boxes)):
            # Single letters above one another, such as bullets, come from pdfium as one word.
            unit = _WORD if " " in self._letters[start:end] else _LETTER
            for word, following in pairwise(unit.finditer(self._letters, start, end)):
                if _apart(
                    self._box(word.end() - 1, angle), self._box(following.start(), angle), size
                ):
                    yield start, word.end()
                    start = following.start()
        yield start, end

    def _line(self, span: tuple[int, int], angle: int) -> Line:
        start, end = span
        middle = _WORD.search(self._letters, (start + end) // 2, end)
        assert middle is not None
        # A bullet, a subscript or a footnote mark may be set otherwise than its line.
        size, typical = max((self._setting(at)[1], at) for at in (end - 1, middle.start()))
        first, last, box = (self._box(at, angle) for at in (start, end - 1, typical))

        def as_set(number: re.Match[str]) -> str:
            places = range(start + number.start(), start + number.end())
            if self._setting(places[-1])[1] >= size:
                return number[0]
            lifts = {at: box[3] - self._box(at, angle)[3] for at in places}
            return "".join(
                raised(letter) if is_raised(self._setting(at)[1], lifts[at], size) else letter
                for at, letter in zip(places, number[0], strict=True)
            )

        text = _NUMBER.sub(as_set, self._letters[start:end])
        return Line(
            unligatured(" ".join(text.replace("\ufffe", "-").split())),
            self._number,
            left=first[0],
            right=max(last[2], first[2]),
            top=(box[1] + box[3] - size) / 2,
            size=size,
            bold=all(self._is_bold(at) for at in (start, middle.start(), end - 1)),
        )

    def _setting(self, at: int) -> tuple[int, float]:
        """A letter's angle in degrees, and its size on the page."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._text, at, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._text, at)) * math.hypot(matrix.c, matrix.d)
        return round(math.degrees(math.atan2(matrix.b, matrix.a))), max(size, 1.0)

    def _is_bold(self, at: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._text, at, name, len(name), None)
        return b"bold" in name.value.lower() or raw.FPDFText_GetFontWeight(self._text, at) >= 700

    def _box(self, at: int, angle: int) -> _Box:
        return self._turned(self._text.get_charbox(at, loose=True), angle)

    def _turned(self, box: _Box, angle: int) -> _Box:
        """Left, top, right and bottom, on the page turned so that text at this angle is level."""
        left, bottom, right, top = (
            box[0] - self._bounds[0],
            box[1] - self._bounds[1],
            self._bounds[2] - box[2],
            self._bounds[3] - box[3],
        )
        width, height = self._bounds[2] - self._bounds[0], self._bounds[3] - self._bounds[1]
        match round(angle / 90) % 4:
            case 0:
                return left, top, width - right, height - bottom
            case 1:
                return bottom, left, height - top, width - right
            case 2:
                return right, bottom, width - left, height - top
            case _:
                return top, right, height - bottom, width - left


def _apart(one: _Box, other: _Box, size: float) -> bool:
    is_lower = other[3] - one[3] > size
    return is_lower or other[0] - one[2] > WIDE_GAP * size or one[0] - other[2] > size


def _letter(code: int) -> str:
    if code == 2:
        return "\ufffe"
    return chr(code) if 0 < code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
