"""A document as sentences, each with the passage that it was read from."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from extractors.reading.blocks import Block
from extractors.reading.noise import is_contents_entry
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


@dataclass(frozen=True)
class Document:
    sentences: list[Sentence]
    pages: int
    texts: Mapping[int, str]
    """By page, the text in which its sentences' offsets count."""
    texts_are_the_file: bool
    unread_pages: Mapping[int, str]
    """By page, why it could not be read."""

    def quote(self, sentence: Sentence) -> str:
        return self.texts[sentence.page][sentence.start : sentence.end]


def assemble(content: Content) -> Document:
    blocks = [block for block in content.blocks if not is_contents_entry(block.text)]
    if content.source is not None:
        sentences = list(_sentences(blocks, content.without_markup))
        texts = {sentence.page: content.source for sentence in sentences}
    else:
        text, blocks, starts = _laid_out(blocks)
        sentences, texts = _by_page(list(_sentences(blocks, str)), text, starts)
    return Document(
        sentences, content.pages, texts, content.source is not None, content.unread_pages
    )


def _sentences(blocks: Iterable[Block], without_markup: Callable[[str], str]) -> Iterator[Sentence]:
    section = None
    lead_ins: list[tuple[float, Sentence]] = []
    for block in blocks:
        depth = block.depth if block.kind == "item" else -1
        lead_ins = [(outer, lead_in) for outer, lead_in in lead_ins if outer < depth]
        if block.kind == "heading":
            section = " ".join(without_markup(block.text).split()) or None
            continue
        sentence = None
        for start, end in sentence_spans(block.text):
            text = " ".join(without_markup(block.text[start:end]).split())
            first, last = block.origin(start), block.origin(end - 1)
            is_first = sentence is None
            sentence = Sentence(text, 0, first.page, first.offset, last.offset + 1, section)
            if is_first and lead_ins:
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
