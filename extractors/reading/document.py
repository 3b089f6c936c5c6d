"""A document as sentences, each with the passage that it was read from."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from extractors.reading.blocks import Block
from extractors.reading.sentences import is_lead_in, sentence_spans

_LONGEST_LIST = 4_000
"""An item further than this many characters from its lead-in is quoted alone."""


@dataclass(frozen=True)
class Sentence:
    text: str
    """What extractors read: on one line, without markup, and for a list item after its lead-in."""
    lead_in: int
    """How many characters of the text are the lead-in."""
    page: int
    start: int
    end: int
    section: str | None


@dataclass(frozen=True)
class Content:
    """What a reader found in a file."""

    blocks: Iterable[Block]
    pages: int = 1
    source: str | None = None
    """The decoded file, for the formats whose offsets count in it."""
    without_markup: Callable[[str], str] = str
    unread_pages: Mapping[int, str] = field(default_factory=dict)
    figure_pages: Sequence[int] = ()


@dataclass(frozen=True)
class Document:
    sentences: list[Sentence]
    pages: int
    texts: Mapping[int, str]
    """By page, the text in which its sentences' offsets count."""
    texts_are_the_file: bool
    unread_pages: Mapping[int, str]
    """By page, why it could not be read."""
    figure_pages: Sequence[int]
    """Those whose body is nothing but a picture."""

    def quote(self, sentence: Sentence) -> str:
        return self.texts[sentence.page][sentence.start : sentence.end]


def assemble(content: Content) -> Document:
    blocks = list(content.blocks)
    if content.source is not None:
        sentences = list(_sentences(blocks, content.without_markup))
        texts = {sentence.page: content.source for sentence in sentences}
    else:
        text, blocks, starts = _laid_out(blocks)
        sentences, texts = _by_page(list(_sentences(blocks, str)), text, starts)
    in_file = content.source is not None
    return Document(
        sentences, content.pages, texts, in_file, content.unread_pages, content.figure_pages
    )


def _sentences(blocks: Sequence[Block], without_markup: Callable[[str], str]) -> Iterator[Sentence]:
    def plain(text: str) -> str:
        return " ".join(without_markup(text).replace("\xad", "").split())

    titles = {plain(block.text) for block in blocks if block.kind == "heading"}
    section = None
    lead_ins: list[tuple[float, Sentence]] = []
    for block in blocks:
        depth = {"item": block.depth, "paragraph": block.depth - 0.5, "heading": -1}[block.kind]
        lead_ins = [(outer, lead_in) for outer, lead_in in lead_ins if outer < depth]
        if block.kind == "heading":
            section = plain(block.text) or None
            continue
        # A list of the headings is a table of contents.
        if block.kind == "item" and not lead_ins and plain(block.text) in titles:
            continue
        sentence = None
        for start, end in sentence_spans(block.text):
            text = plain(block.text[start:end])
            first, last = block.origin(start), block.origin(end - 1)
            is_first = sentence is None
            sentence = Sentence(text, 0, first.page, first.offset, last.offset + 1, section)
            if is_first and lead_ins and block.kind == "item":
                sentence = _after(lead_ins[-1][1], sentence)
            if any(character.isalpha() for character in text):
                yield sentence
        if sentence and is_lead_in(sentence.text):
            lead_ins.append((depth, sentence))


def _after(lead_in: Sentence, item: Sentence) -> Sentence:
    opening = f"{lead_in.text.rstrip(' .:：—–-')}: "
    item = replace(item, text=opening + item.text, lead_in=len(opening))
    if item.end - lead_in.start > _LONGEST_LIST:
        return item
    return replace(item, page=lead_in.page, start=lead_in.start)


def _laid_out(blocks: Iterable[Block]) -> tuple[str, list[Block], dict[int, int]]:
    """The blocks as one text, the blocks with their offsets in it, and where each page starts."""
    parts, placed, length = [], [], 0
    starts: dict[int, int] = {}
    for block in blocks:
        marker = "• " if block.kind == "item" else ""
        origins = tuple(o._replace(offset=length + len(marker) + o.at) for o in block.origins)
        for origin in origins:
            starts.setdefault(origin.page, origin.offset if origin.at else length)
        placed.append(replace(block, origins=origins))
        parts.append(f"{marker}{block.text}\n")
        length += len(parts[-1])
    return "".join(parts), placed, starts


def _by_page(
    sentences: list[Sentence], text: str, starts: Mapping[int, int]
) -> tuple[list[Sentence], dict[int, str]]:
    """Give each page its own text, running on to the end of the last quote that starts on it."""
    breaks = sorted([*starts.values(), len(text) + 1])
    ends = {page: breaks[bisect_right(breaks, start)] for page, start in starts.items()}
    for sentence in sentences:
        ends[sentence.page] = max(ends[sentence.page], sentence.end)
    shifted = [
        replace(each, start=each.start - starts[each.page], end=each.end - starts[each.page])
        for each in sentences
    ]
    return shifted, {page: text[start : ends[page]] for page, start in starts.items()}
