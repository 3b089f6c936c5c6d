"""Validating RDF files or a store, changing neither."""

from collections.abc import Sequence
from pathlib import Path

from kg import validation
from kg.datasets import Dataset
from kg.domains import Domain, in_place_of, stored_domains
from kg.errors import OntokeelError
from kg.rdf_files import is_rdf
from kg.rulebook import Rulebook, domain_of
from kg.schema import read_checked
from kg.store import Store
from ontokeel.inputs import Paths, find_files, listed
from ontokeel.reports.validation import ValidationReport
from ontokeel.reports.verdict import Baseline, Skipped, reporting_failure


def validate(
    paths: Paths,
    domain: str | Path | None = None,
    *,
    shapes: Paths = (),
    baseline: str | Path | None = None,
    strict: bool = False,
    report: str | Path | None = None,
    root: str | Path = ".",
) -> ValidationReport:
    """Validate RDF files, as one graph, against an ontology, SHACL shapes or both."""
    with reporting_failure(ValidationReport, report):
        if domain is None and not listed(shapes):
            raise OntokeelError("Name what to validate against, with --domain or --shapes.")
        files = find_files(listed(paths), Path(root), is_rdf)
        if not files:
            raise OntokeelError(f"{', '.join(map(str, listed(paths)))}: there is no RDF file here.")
        return _reported(
            Dataset.of_files(files), [], domain, listed(shapes), baseline, strict, report
        )


def validate_store(
    store: Store,
    domain: str | Path | None,
    shapes: Sequence[Path],
    baseline: str | Path | None,
    strict: bool,
    report: str | Path | None,
) -> ValidationReport:
    with reporting_failure(ValidationReport, report), store.snapshot() as snapshot:
        data = Dataset.of_store(snapshot)
        if not data.triples.by_predicate:
            raise OntokeelError(f"{store}: it has no accepted fact to validate.")
        stored = list(stored_domains(data.records))
        return _reported(data, stored, domain, shapes, baseline, strict, report)


def _reported(
    data: Dataset,
    stored: list[Domain],
    domain: str | Path | None,
    shapes: Sequence[Path],
    baseline: str | Path | None,
    strict: bool,
    folder: str | Path | None,
) -> ValidationReport:
    known, missing = Baseline.read(baseline), []
    if domain is not None:
        ontology = read_checked(domain)
        # The store's other ontologies would hide that this one matches nothing.
        stored, missing = in_place_of(stored, domain_of(ontology, ()))[-1:], ontology.missing
    found = validation.validate(data, Rulebook(stored) if stored else None, shapes)
    skipped = [Skipped.of_import(each) for each in (*missing, *found.missing)]
    report = ValidationReport(validation=found, skipped=skipped, baseline=known, strict=strict)
    if folder is not None:
        report.write(folder)
    return report
