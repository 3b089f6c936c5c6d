"""A damaged file is read or refused by name, and nothing else happens. FUZZ_ROUNDS tries more."""

import json
import os
import re
from random import Random

import pytest

from extractors.formats import FORMS, read_records
from extractors.reading.files import read_document
from extractors.reuse.headings import Headings
from extractors.reuse.reading import read_reports
from kg.rulebook import Rulebook, domain_of
from kg.schema import Schema
from ontokeel import OntokeelError, convert
from ontokeel.cli.settings import find_settings
from ontokeel.extraction.method import Extraction, Method
from tests.conftest import PREFIXES, ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
PIECES = [
    *(
        b"\x00",
        b"\xff",
        b"\r",
        b"\n\n",
        b"\t",
        b'"',
        b",",
        b"[",
        b"]",
        b"(",
        b")",
        b"{",
        b"}",
        b"<",
    ),
    *(b"-1", b"0", b"9" * 30, b"null", b"[]", b"1.5", b"#", b"- ", b"1. ", b"|", b":", b" a "),
    *(each.encode() for each in ("第一条", "：", "😀", "\u2028", "²", "İ", "\xad")),
]
LABELLED = {
    "text": "The ELAC 控制 the rudder.",
    "entities": [{"start": 4, "end": 8, "label": "A"}, {"start": 16, "end": 22, "label": "B"}],
    "relations": [{"head": 0, "tail": 1, "label": "r"}],
}
ONTOLOGY = """<http://example.org/o> a owl:Ontology . :A a owl:Class ; owl:disjointWith :B .
:B a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :p ; owl:maxCardinality 1 ] .
:p a owl:ObjectProperty ; rdfs:range [ owl:unionOf ( :A :B ) ] ; owl:inverseOf :q ; ok:cue "of" .
:q a owl:ObjectProperty ; rdfs:domain [ owl:oneOf ( :x :y ) ] . :x a :A ; rdfs:label "x"@en ."""


def damaged(content, random):
    """Bytes and whole words are dropped, repeated, swapped and put in."""
    parts = re.findall(rb"[\w:]+|\s+|.", content, re.S)
    for _ in range(random.choice([1, 1, 2, 6])):
        at, span = random.randrange(len(parts) or 1), random.choice([0, 1, 1, 1, 2, 9])
        own = random.choice(parts or [b""])
        parts[at : at + span] = random.choice([[], [own], [own] * 3, [random.choice(PIECES)]])
    return b"".join(parts)


def fuzz(path, read):
    content, outcomes = path.read_bytes(), set()
    read(path)
    for seed in range(ROUNDS):
        path.write_bytes(damaged(content, Random(seed)))
        try:
            read(path)
            outcomes.add("read")
        except OntokeelError as error:
            outcomes.add("refused" if str(error) else "refused without a word")
    assert outcomes <= {"read", "refused"}


def copied(name, folder):
    (copy := folder / name.rpartition("/")[2]).write_bytes((ROOT / "examples" / name).read_bytes())
    return copy


@pytest.mark.parametrize(
    ("name", "domain"),
    [
        ("fault-cases.csv", "phm"),
        ("fault-cases-zh.csv", "phm"),
        ("dispatch-rules-zh.md", "dispatch"),
        ("switching-rules.md", "dispatch"),
        ("k200-flight-controls.pdf", "flight-control"),
    ],
)
def test_documents_and_records(tmp_path, name, domain):
    extraction = Extraction(Schema.load(domain), Method(extractor="rules"))
    fuzz(copied(name, tmp_path), lambda path: extraction.harvest(name, path))


@pytest.mark.parametrize("ending", ["txt", "html", "jsonl"])
def test_other_text(project, ending):
    contents = {
        "txt": "1. GENERAL\n\nThe units are:\n - the ELAC,\n - the SEC.\n"
        "\f第二章 总则\n第一条 严禁合闸。",
        "html": "<h1>A</h1><p>It has:<ol start=3><li>a <b>rod</b><li>b</ol><table><tr><td>x y.",
        "jsonl": '{"text": "The pump leaks badly.", "date": "2024-01-02", "n": [1]}\n' * 3,
    }
    fuzz(project.write(f"a.{ending}", contents[ending]), read_document)


@pytest.mark.parametrize("name", ["reports/KA-201.md", "reports/short-reports.jsonl"])
def test_reports(tmp_path, name):
    headings = Headings(Schema.load("reports"))
    fuzz(copied(name, tmp_path), lambda path: read_reports(path, headings))


@pytest.mark.parametrize("form", FORMS)
def test_labelled_text(project, form):
    convert(project.write("a.jsonl", json.dumps(LABELLED)), out := project.folder / "out", form)
    file = next(out.glob("*.ann")) if out.is_dir() else out
    fuzz(file, lambda _: read_records(out, form))


def test_ontologies(project):
    def read(path):
        text = path.read_bytes()
        (whole := project.folder / "o.ttl").write_bytes(PREFIXES.encode() + text)
        return Rulebook([domain_of(Schema.load(whole).ontology, ())]).shapes

    fuzz(project.write("body.txt", ONTOLOGY), read)


def test_settings(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    settings = 'domain = "phm"\nshapes = ["a.ttl"]\nmax-quarantined = 0.1\ncolumn = "date=d"\n'
    fuzz(project.write("ontokeel.toml", settings), lambda _: find_settings())
