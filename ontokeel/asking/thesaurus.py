"""Words as meanings: by the dictionaries, "out", "does not come on" and 不亮 are one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from extractors.rules.english import FUNCTION_WORDS
from kg import names
from kg.schema import Axioms
from kg.scripts import has_han
from ontokeel.asking.words import MARK, NOT, Word, stems_in, words_in

Stems = tuple[str, ...]
Keys = frozenset[str]

_ASKING = (
    "what which who whom whose where when why how list 列出 "
    "什么 哪些 哪个 哪 哪几个 哪里 哪儿 谁 "
    "何时 咋 如何 怎么 怎样 怎么样 啥 为什么 多少"
)
_JOINING = (
    ", : ; 、 do 的 了 吗 呢 吧 啊 是 有 在 由 被 受 靠 向 给 对 与 和 及 或 把 将 "
    "从 为 中 内 时 时候 "
    "上 里 都 会 要 该 这 那 个 些 其 它 所 地 得 就 还 也 能 可 能够 是否 到 之 等 后 以后 之后 "
    "来 去 用 出 期间 过程中 时间 前 并 然后 则 才 再 又 而 呀 么 给我 做"
)
_IDLE = (
    "i me we us you it they them there please tell show give name say know want need like explain "
    "describe find get all normally usually typically exactly actually directly thing kind type "
    "one other manual document documentation record text according graph aircraft airplane plane "
    "should must shall may might ever just about such way go gone happen occur problem trouble "
    "situation case event scenario take make come keep common possible likely usual typical known "
    "recorded reported previous past mechanic technician allowed permitted authorised entitled "
    "bring put affect experience suffer see seen notice previously time first then next okay item "
    "everything anything something else here now use responsible supposed required "
    "请 请问 告诉 我 我们 你 一下 说明 介绍 查询 知道 一般 通常 主要 具体 所有 全部 分别 到底 "
    "应该 应当 应 必须 需要 需 可以 可能 常见 进行 出现 发生 遇到 情况 问题 现象 飞机 如果 当 "
    "若 导致 过 曾经 历史 记录 规程 规定 手册 场景 下 情况下 负责 东西 内容 方面 相关 有关 "
    "事项 事情 有权 允许 下一步 第一步 一步 首先 接着 当时 上次 最后 最终 后来 以前 之前 帮 "
    "帮忙 麻烦 想 查 看 看看 "
)
_TELLING = (NOT, "no", "above", "below")
_PARTICLES = ("on", "off", "out", "up", "down")


@dataclass(frozen=True, slots=True)
class Token:
    """A word or a listed phrase."""

    keys: Keys
    """Its own stems as one, and each meaning that it can have."""
    parts: tuple["Token", ...] = ()
    is_idle: bool = False
    """Whether it is mere wording, which a question need not find in the graph."""
    is_asking: bool = False
    names_thing: bool = False
    start: int = 0
    end: int = 0
    opens_phrase: bool = False
    text: str = ""

    @property
    def is_mark(self) -> bool:
        return any(key.startswith(MARK) for key in self.keys)

    def is_in(self, keys: Collection[str]) -> bool:
        is_whole = any(key in keys for key in self.keys)
        return is_whole or (bool(self.parts) and all(part.is_in(keys) for part in self.parts))


class Thesaurus:
    def __init__(self, axioms: Axioms) -> None:
        self._meanings: dict[Stems, set[str]] = defaultdict(set)
        self._things: set[Stems] = set()
        for number, term in enumerate(axioms.terms):
            written = (each for each, _ in term.replacements)
            for stems in filter(
                None, map(stems_in, (*term.spellings, *term.abbreviations, *written))
            ):
                # A side belongs to a name's unit, and must stay a word of its own.
                if not stems[0].startswith(MARK):
                    self._meanings[stems].add(f"={number}")
                    self._things.update([stems] if term.class_iri else [])
        self._asking, self._joining, self._idle = (
            set(map(stems_in, each.split())) for each in (_ASKING, _JOINING, _IDLE)
        )
        self._joining |= set(map(stems_in, FUNCTION_WORDS - {*_TELLING, *_PARTICLES}))
        self._known = {*self._meanings, *self._asking, *self._joining, *self._idle}
        self._beginnings = {stems[:end] for stems in self._known for end in range(len(stems) + 1)}
        self._token = cache(self._token_of)

    def tokens(self, text: str) -> list[Token]:
        return self.read(words_in(text))

    def keys(self, text: str) -> set[str]:
        """All that a text can be found by."""
        return keys_of(self.tokens(text))

    def read(self, words: Sequence[Word], without: Collection[int] = ()) -> list[Token]:
        """The longest listed phrases. `without` has the indexes of words to pass over."""
        stems = tuple("" if at in without else word.stem for at, word in enumerate(words))
        tokens, opens, negated = list[Token](), False, None
        for start, end in self._phrases(stems, len(stems)):
            phrase = stems[start:end]
            is_joining = phrase in self._joining and phrase not in self._asking
            if phrase == ("",) or is_joining or _is_preposition(words, start, end):
                opens = True
            elif phrase in ((NOT,), ("no",)):
                negated = start
            else:
                token = self._token(phrase)
                if negated is not None:
                    token = Token(frozenset(f"{NOT} {key}" for key in token.keys), names_thing=True)
                opens |= words[start].opens_phrase
                text = names.joined(word.text for word in words[start:end])
                tokens.append(replace(token, start=start, end=end, opens_phrase=opens, text=text))
                opens, negated = False, None
        return tokens

    def with_negation_in_place(self, words: Sequence[Word]) -> Sequence[Word]:
        """ "Why won't the light come on" says that it does not come on."""
        if [word.stem for word in words[:2]] != ["why", NOT] or not words[3:]:
            return words
        verbs = (at for at in range(3, len(words)) if (NOT, words[at].stem) in self._beginnings)
        verb = max(verbs, default=len(words) - 1)
        return [words[0], *words[2:verb], words[1], *words[verb:]]

    def knows(self, stem: str) -> bool:
        return (stem,) in self._beginnings

    def _phrases(self, stems: Stems, longest: int) -> Iterator[tuple[int, int]]:
        start = 0
        while start < len(stems):
            end = reach = start + 1
            while (
                reach < min(start + longest, len(stems))
                and stems[start : reach + 1] in self._beginnings
            ):
                reach += 1
                end = reach if stems[start:reach] in self._known else end
            yield start, end
            start = end

    def _token_of(self, phrase: Stems) -> Token:
        # "Does not come on" is not found by its parts, nor they by it.
        splits = () if len(phrase) == 1 or NOT in phrase else self._phrases(phrase, len(phrase) - 1)
        parts = (phrase[start:end] for start, end in splits)
        return Token(
            frozenset([" ".join(phrase), *self._meanings.get(phrase, ())]),
            tuple(
                self._token(each) for each in parts if has_han(each[0]) or each not in self._joining
            ),
            is_idle=phrase in self._idle or phrase in self._asking,
            is_asking=phrase in self._asking,
            names_thing=phrase in self._things,
        )


def essential(tokens: Sequence[Token]) -> list[Token]:
    """Those that an answer's source must have: each thing and number, and the words before them.

    A fuel pump is not any pump. With fewer than two things named, every word is essential.
    """
    said = [token for token in tokens if not token.is_idle]
    needed = [token for token in said if token.is_mark or token.names_thing]
    if len(needed) < 2:
        return said
    for one, other in reversed(list(pairwise(said))):
        if other in needed and runs_into(one, other) and one not in needed:
            needed.append(one)
    return needed


def denies(tokens: Iterable[Token], others: Iterable[Token]) -> bool:
    """Whether the first have "not trip" where the others have "trip"."""
    own = keys_of(tokens)
    return any(f"{NOT} {key}" in own and key not in own for key in keys_of(others))


def runs_into(one: Token, other: Token) -> bool:
    """Whether they are neighbours in one phrase."""
    return one.end == other.start and not other.opens_phrase


def keys_of(tokens: Iterable[Token]) -> set[str]:
    return {key for token in tokens for key in (*token.keys, *keys_of(token.parts))}


def _is_preposition(words: Sequence[Word], start: int, end: int) -> bool:
    """In "a leak on the pump" it is, and in "the light is on" it tells a state."""
    if words[start].text != "on" or end > start + 1:
        return False
    return (
        end < len(words) and words[end].text not in FUNCTION_WORDS and words[end].text not in ",;:"
    )
