"""What a run did, and whether it fails a build."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from kg.facts import Fact, Finding, Outcome
from ontokeel.reports.verdict import Check, Verdict, finding_json


@dataclass(frozen=True, kw_only=True)
class Report(Verdict):
    documents: int = 0
    unchanged: int = 0
    """How many of those were not read again. No form of the report tells."""
    pages: int = 0
    sentences: int = 0
    outcome: Outcome = field(default_factory=Outcome)
    max_quarantined: float = 0.0
    pruned: list[str] = field(default_factory=list)

    @property
    def proposed(self) -> int:
        return self.outcome.counts.total()

    @property
    def accepted(self) -> int:
        return self.outcome.counts["accepted"]

    @property
    def quarantined(self) -> int:
        return self.outcome.counts["quarantined"]

    @property
    def findings(self) -> list[Finding]:
        return self.outcome.findings

    @property
    def uncertain(self) -> list[Fact]:
        return self.outcome.uncertain

    @property
    def counts(self) -> dict[str, int]:
        return {
            "documents": self.documents,
            "pages": self.pages,
            "sentences": self.sentences,
            "proposed": self.proposed,
            "accepted": self.accepted,
            "quarantined": self.quarantined,
            "rejected": self.outcome.counts["rejected"],
        }

    @cached_property
    def checks(self) -> list[Check]:
        return [
            self._all_read(),
            self._something_checked(),
            self._few_broken(),
            self._none_standing(),
        ]

    def summary(self) -> dict[str, Any]:
        return self.counts | {
            "skipped": [asdict(each) for each in self.skipped],
            "uncertain": len(self.uncertain),
            "displaced": self.outcome.displaced,
            "pruned": self.pruned,
            "notes": self.notes,
            "failures": self.failures,
        }

    def to_json(self) -> dict[str, Any]:
        return self.summary() | {
            "exit_code": self.exit_code,
            "conforms": self.conforms,
            "checked": self.outcome.checked,
            "results": [finding_json(finding) for finding in self.findings],
            "uncertain_facts": [fact.to_json() for fact in self.uncertain],
        }

    def _something_checked(self) -> Check:
        name, failure = "There were facts to check", None
        if not self.documents and not self.pruned:
            return Check(name, self.error or "No document could be read.", [], exit_code=2)
        if self.documents and not self.proposed:
            failure = (
                "No fact was found, so the shapes checked nothing. Is the domain the right one?"
            )
        elif self.outcome.has_idle_shapes:
            failure = (
                "A file given as --shapes matches no node of the graph, so it checked nothing."
            )
        return Check(name, failure, [])

    def _few_broken(self) -> Check:
        new = [each for each in self.outcome.findings if each.fact and self.is_new(each)]
        broken = len({each.fact.id for each in new if each.fact})
        failure = None
        facts = self.proposed + self.outcome.displaced
        if broken and broken / facts > self.max_quarantined:
            failure = (
                f"Facts that break a shape: {broken} of {facts} "
                f"({broken / facts:.1%}), over the limit of {self.max_quarantined:.1%}."
            )
        return Check("Few enough facts break a shape", failure, list(map(str, new)))

    def _none_standing(self) -> Check:
        new = [
            str(each)
            for each in self.outcome.findings
            if each.result.is_violation and not each.fact and self.is_new(each)
        ]
        failure = f"Violations that no quarantine can mend: {len(new)}." if new else None
        return Check("The accepted graph breaks no shape", failure, new)
