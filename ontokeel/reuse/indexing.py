"""From files of reports to proposed facts, or to cases. Nothing here touches a store."""

from collections.abc import Mapping
from pathlib import Path

from extractors.reuse.headings import RPT, Headings
from extractors.reuse.keyphrases import KeyphraseModel
from extractors.reuse.memory import Case
from extractors.reuse.proposals import source_of
from extractors.reuse.reading import PastReport, read_reports
from kg.errors import OntokeelError
from kg.schema import Schema
from ontokeel.harvest import Harvest, Progress
from ontokeel.reports.verdict import Skipped
from ontokeel.reuse.shelf import case_of


def harvest_reports(
    files: Mapping[str, Path], headings: Headings, model: KeyphraseModel, progress: Progress
) -> Harvest:
    harvest = Harvest()
    for done, (name, path) in enumerate(files.items()):
        progress(name, done / len(files))
        try:
            reading = read_reports(path, headings)
        except OntokeelError as error:
            harvest.skipped.append(Skipped.of_error(name, path, error))
            continue
        harvest.skipped += [Skipped(name, *each) for each in reading.unread.items()]
        if reading.reports:
            harvest.sources.append(source_of(name, reading, model))
            harvest.pages += reading.pages
            harvest.sentences += sum(
                len(section.passages) for each in reading.reports for section in each.solutions
            )
    return harvest


def read_cases(files: Mapping[str, Path], domain: str | Path) -> list[Case]:
    """Reports as the library would have them. One that cannot be read is an error."""
    headings, model, cases = Headings(Schema.load(domain)), KeyphraseModel.read(), list[Case]()
    for path in files.values():
        reading = read_reports(path, headings)
        for page, reason in reading.unread.items():
            raise OntokeelError(f"{path}:{page}: {reason}")
        cases += (_case(report, headings, model) for report in reading.reports)
    if not cases:
        raise OntokeelError("There is no file of held-out reports to read here.")
    return cases


def _case(report: PastReport, headings: Headings, model: KeyphraseModel) -> Case:
    sections = [(each.text, headings.is_a(each.kind, RPT.Summary)) for each in report.problems]
    concluding = [s for s in report.solutions if not headings.is_a(s.kind, RPT.SafetyAction)]
    findings = [
        each.text for section in concluding or report.solutions for each in section.passages
    ]
    return case_of(sections, findings, lambda: [k.text for k in model.keyphrases(report.problem)])
