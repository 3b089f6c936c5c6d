"""A question as it is understood, and the reply to it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from kg import names
from kg.facts import Evidence
from kg.scripts import Language
from ontokeel.asking.intents import Intent
from ontokeel.asking.thesaurus import Thesaurus, Token
from ontokeel.asking.words import Word

Outcome = Literal["answer", "no-node", "no-relation"]

_MESSAGES = {
    ("no-node", "en"): "No such node: the graph has nothing by that name.",
    ("no-node", "zh"): "不存在对应的节点：图谱中没有这个名称。",
    (
        "no-relation",
        "en",
    ): "No such relation: the graph has no accepted fact on {} that answers this.",
    ("no-relation", "zh"): "不存在对应的关系：图谱中关于“{}”的事实不能回答此问题。",
}


@dataclass(frozen=True)
class Question:
    text: str
    language: Language
    words: Sequence[Word]
    intents: Sequence[Intent]
    thesaurus: Thesaurus
    condition: Sequence[Token] = ()
    """What it supposes: "if the transformer trips", 母线失压时."""
    scope: str | None = None

    def is_about(self, scope: str | None) -> bool:
        """What has no scope holds in all."""
        return not (self.scope and scope) or names.scope(scope) == self.scope

    def tokens(self, *relations: str, without: Iterable[int] = ()) -> list[Token]:
        """Its meanings, without the cues of some relations."""
        cued = (at for each in self.intents if each.relation in relations for at in each.places)
        return self.thesaurus.read(self.words, {*cued, *without})


@dataclass(frozen=True)
class Answer:
    text: str
    """A name, a whole sentence of a case, or an act with its modality."""
    evidence: list[Evidence]
    statement: str
    """As a sentence in the question's language. Names stay as the documents have them."""
    iri: str | None = None
    case: str | None = None
    position: int | None = None
    modality: str | None = None
    scope: str | None = None

    @property
    def is_its_own_quote(self) -> bool:
        return bool(self.evidence) and names.key(self.text) == names.key(self.evidence[0].quote)


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    language: Language
    answers: list[Answer] = field(default_factory=list)
    about: list[str] = field(default_factory=list)
    """The labels of what the question was taken to name."""
    query: str | None = None
    other_cases: list[str] = field(default_factory=list)
    """Further cases that fit, whose steps are not given."""

    @property
    def message(self) -> str | None:
        """Why there is no answer, in the question's language."""
        wording = _MESSAGES.get((self.outcome, self.language))
        return wording and wording.format(", ".join(self.about[:3]))

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"message": self.message}


def reply(
    question: Question, answers: list[Answer], about: Iterable[str], query: str | None = None
) -> Reply:
    named = list(dict.fromkeys(about))
    outcome: Outcome = "answer" if answers else "no-relation" if named else "no-node"
    return Reply(outcome, question.language, answers, named, query)


def nearest(replies: Iterable[Reply]) -> Reply:
    """The first that has an answer. Else the first that has found its node, or the first of all."""
    refusals = []
    for each in replies:
        if each.answers:
            return each
        refusals.append(each)
    return min(refusals, key=lambda each: each.outcome == "no-node")
