"""Made-up manuals and instances, for graphs of any size. The green hydraulic system is a hub."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

from pyoxigraph import Literal, NamedNode, Triple

from kg.rulebook import Rulebook, domain_of
from kg.schema import Schema
from kg.vocabulary import RDF, RDFS, Namespace
from ontokeel import KnowledgeGraph

FACTS_IN_A_MANUAL = 1000
_TRIPLES_IN_A_MANUAL = 20_000
_SYLLABLES = [first + vowel for first in "bdfgklmnprtvz" for vowel in "aiou"]
_SENTENCES = [
    "The {} actuator drives the {} valve.",
    "The {} computer controls the {} actuator.",
    "The {} sensor is connected to the {} computer.",
    "The {} system consists of the {} sensor.",
    "The {} valve is connected to the {} sensor.",
]


def word(number: int) -> str:
    return "".join(_SYLLABLES[number // 52**place % 52] for place in range(3)) + "n"


def manual(number: int, facts: int = FACTS_IN_A_MANUAL) -> str:
    """It shares some of its names with the manuals before it."""
    random, first = Random(number), 100 * number

    def name() -> str:
        return word(random.randrange(0 if random.random() < 0.2 else first, first + 100))

    def sentences() -> Iterator[str]:
        for at in range(facts):
            if at % 100 == 0:
                yield f"\n\n# Section {word(first + at)}\n\n"
            if at % 10 == 0:
                yield f"The green hydraulic system drives the {word(first + at // 10)} actuator."
            else:
                yield random.choice(_SENTENCES).format(name(), name())

    return " ".join(sentences())


def store_of(triples: int, folder: Path) -> KnowledgeGraph:
    """A store with at least so many triples. One that is there already is used as it is."""
    graph = KnowledgeGraph(folder / "store", root=folder)
    folder.mkdir(parents=True, exist_ok=True)
    while (lacking := triples - size_of(graph)) > 0:
        done = len(graph.documents()) if graph.store.exists() else 0
        numbers = range(done, done + min(lacking // _TRIPLES_IN_A_MANUAL + 1, 25))
        for number in numbers:
            (folder / f"{number}.md").write_text(manual(number))
        graph.extract([folder / f"{n}.md" for n in numbers], "flight-control", extractor="rules")
    return graph


def size_of(graph: KnowledgeGraph) -> int:
    if not graph.store.exists():
        return 0
    [row] = graph.query("SELECT (COUNT(*) AS ?triples) { ?s ?p ?o }")
    return int(row["triples"] or 0)


def instance_data(triples: int) -> Iterator[str]:
    """Flight-control instances as N-Triples, with all that they entail. A few break a shape."""
    rulebook, random = Rulebook([domain_of(Schema.load("flight-control").ontology, ())]), Random(0)
    fc, written = Namespace("https://w3id.org/ontokeel/flight-control#"), 0
    kinds = [fc.System, fc.Computer, fc.Actuator, fc.ControlSurface, fc.Sensor, fc.Function]
    for group in count():
        nodes = [NamedNode(f"http://example.org/{group}-{n}") for n in range(len(kinds))]
        system, computer, actuator, surface, sensor, function = nodes
        earlier = NamedNode(f"http://example.org/{random.randrange(group or 1)}-0")
        stated = [
            *((node, RDF.type, kind) for node, kind in zip(nodes, kinds, strict=True)),
            *((node, RDFS.label, Literal(f"{word(group)} {n}")) for n, node in enumerate(nodes)),
            *((system, fc.consistOf, part) for part in (computer, actuator, sensor)),
            *[(computer, fc.control, actuator), (actuator, fc.drive, surface)],
            *[(surface, fc.achieve, function), (sensor, fc.connectTo, computer)],
            *[(sensor, fc.locateOn, surface), (sensor, fc.sendMsgTo, computer)],
            *[(earlier, fc.consistOf, system)] * (group > 0),
            *[(computer, fc.acronym, Literal(word(random.randrange(10**5))))] * (group % 10 == 0),
            *[(function, fc.drive, sensor), (actuator, fc.consistOf, system)] * (group % 200 == 0),
        ]
        lines = {f"{Triple(*each)} .\n" for one in stated for each in rulebook.entailed(one)}
        yield from sorted(lines)
        if (written := written + len(lines)) >= triples:
            return
