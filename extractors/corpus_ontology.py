"""An ontology to start from, made of the labels of a corpus."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from urllib.parse import quote

from pyoxigraph import Literal

from extractors.labelled import Labelled
from kg.scripts import HAN
from kg.vocabulary import PREFIXES


def ontology_from_corpus(texts: Sequence[Labelled], name: str) -> str:
    """Turtle. A label such as `State/Failed` is a subclass of `State`.

    A relation's domain and range are the topmost classes of the mentions that it joins, since a
    small corpus shows few of the pairs that are possible further down.
    """
    examples: dict[str, str] = {}
    heads: dict[str, set[str]] = defaultdict(set)
    tails: dict[str, set[str]] = defaultdict(set)
    for text in texts:
        for index, mention in enumerate(text.entities):
            examples.setdefault(mention.label, text.words_of(index))
        for link in text.relations:
            heads[link.label].add(_parts(text.entities[link.head].label)[0])
            tails[link.label].add(_parts(text.entities[link.tail].label)[0])
    classes = _names(sorted({path for label in examples for path in _lineage(label)}), ())
    relations = _names(sorted(heads), classes.values())

    blocks = [_header(name)]
    for label, term in classes.items():
        said = [f"rdfs:subClassOf {classes[parent]}" for parent in [*_lineage(label)][-2:-1]]
        if label in examples:
            said.append(f"skos:example {Literal(examples[label])}")
        blocks.append(_term(term, "owl:Class", label, said))
    for label, term in relations.items():
        domain, range_ = (_union(ends[label], classes) for ends in (heads, tails))
        said = [f"rdfs:domain {domain}", f"rdfs:range {range_}"]
        blocks.append(_term(term, "owl:ObjectProperty", label, said))
    return "\n".join(blocks)


def _parts(label: str) -> list[str]:
    parts = label.split("/")
    # "I/O" and "A/C" are names, not paths.
    return parts if all(len(part) > 1 for part in parts) else [label]


def _lineage(label: str) -> Iterator[str]:
    parts = _parts(label)
    return ("/".join(parts[: depth + 1]) for depth in range(len(parts)))


def _names(labels: Sequence[str], taken: Collection[str]) -> dict[str, str]:
    """A prefixed name for each label, all different."""
    names: dict[str, str] = {}
    for label in labels:
        name = ":" + re.sub(f"[^0-9A-Za-z_{HAN}]+", "_", _parts(label)[-1])
        while name in taken or name in names.values():
            name += "_"
        names[label] = name
    return names


def _header(name: str) -> str:
    iri = f"http://example.org/{quote(name)}"
    prefixes = {"": f"{iri}#"} | {each: PREFIXES[each] for each in ("owl", "rdfs", "skos")}
    lines = "".join(f"@prefix {prefix}: <{base}> .\n" for prefix, base in prefixes.items())
    return f"{lines}\n<{iri}> a owl:Ontology ;\n    rdfs:label {Literal(name)} .\n"


def _union(labels: Collection[str], classes: Mapping[str, str]) -> str:
    members = " ".join(classes[label] for label in sorted(labels))
    return members if len(labels) == 1 else f"[ a owl:Class ; owl:unionOf ( {members} ) ]"


def _term(name: str, kind: str, label: str, said: Sequence[str]) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", _parts(label)[-1]).lower()
    notation = [f"skos:notation {Literal(label)}"] if name != f":{label}" else []
    lines = [f"{name} a {kind}", f"rdfs:label {Literal(words)}", *notation, *said]
    return " ;\n    ".join(lines) + " .\n"
