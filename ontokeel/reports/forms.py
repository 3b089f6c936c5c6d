"""A report as SHACL's Turtle, JSON, HTML, JUnit and SARIF. Equal runs give equal bytes."""

import json
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from jinja2 import Environment, PackageLoader, StrictUndefined
from pyoxigraph import Literal

from kg.errors import OntokeelError
from kg.facts import Finding
from kg.vocabulary import ID, PREFIXES
from ontokeel.reports.report import Report, finding_json
from ontokeel.reports.sarif import as_sarif

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_forms(report: Report, folder: Path) -> None:
    forms = {
        "report.sarif": _dumped(as_sarif(report)),
        "report.ttl": _as_turtle(report),
        "report.json": _dumped(_as_json(report)),
        "report.html": _as_html(report),
        "junit.xml": _as_junit(report),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in forms.items():
            (folder / name).write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise OntokeelError(
            f"{folder}: the report cannot be written ({error.strerror}). Try another --report."
        ) from error


def _as_json(report: Report) -> dict[str, Any]:
    return report.summary() | {
        "exit_code": report.exit_code,
        "conforms": report.conforms,
        "checked": report.outcome.checked,
        "results": [finding_json(finding) for finding in report.outcome.findings],
        "uncertain_facts": [fact.to_json() for fact in report.outcome.uncertain],
    }


def _as_turtle(report: Report) -> str:
    header = "".join(f"@prefix {name}: <{PREFIXES[name]}> .\n" for name in ("rdfs", "sh"))
    parts = [
        "[] a sh:ValidationReport",
        f"sh:conforms {str(report.conforms).lower()}",
        *(f"rdfs:comment {Literal(check.failure)}" for check in report.checks if check.failure),
        *map(_result_turtle, report.outcome.findings),
    ]
    return header + "\n" + " ;\n    ".join(parts) + " .\n"


def _result_turtle(finding: Finding) -> str:
    result, fact = finding.result, finding.fact
    said = {
        "a": "sh:ValidationResult",
        "sh:focusNode": result.focus,
        "sh:resultPath": result.path,
        "sh:value": result.value,
        "sh:resultSeverity": result.severity,
        "sh:sourceConstraintComponent": result.constraint,
        "sh:sourceShape": result.shape,
        "sh:resultMessage": Literal(result.message),
        "rdfs:comment": fact and Literal(f"{fact}: {fact.evidence[0]}"),
        "rdfs:seeAlso": fact and f"<{ID}{fact.id}>",
    }
    lines = " ;\n".join(f"        {predicate} {term}" for predicate, term in said.items() if term)
    return f"sh:result [\n{lines}\n    ]"


def _as_html(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("ontokeel.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html.j2").render(report=report)


def _as_junit(report: Report) -> str:
    failures = sum(bool(check.failure) for check in report.checks)
    counts = {"tests": str(len(report.checks)), "failures": str(failures), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", {"name": "ontokeel"} | counts)
    for check in report.checks:
        case = ElementTree.SubElement(suite, "testcase", classname="ontokeel", name=check.name)
        details = _NOT_XML.sub("\ufffd", "\n".join(check.details))
        if check.failure:
            ElementTree.SubElement(
                case, "failure", message=check.failure, type="ontokeel"
            ).text = details
        elif details:
            ElementTree.SubElement(case, "system-out").text = details
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _dumped(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"
