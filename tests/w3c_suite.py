"""The W3C SHACL test suite: its cases, and its rule for when two reports are the same."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pyoxigraph import RdfFormat, parse
from rdflib import RDF, SH, BNode, Graph, Namespace
from rdflib.compare import isomorphic

from kg.ontology import graph_from, read_graph

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
SHT = Namespace("http://www.w3.org/ns/shacl-test#")
COMPARED = {
    *(RDF.type, SH.conforms, SH.result, SH.focusNode, SH.resultPath, SH.resultSeverity),
    *(SH.sourceConstraint, SH.sourceConstraintComponent, SH.sourceShape, SH.value),
}


@dataclass
class Case:
    name: str
    data: Path
    shapes: Path
    expected: Graph | None
    """None where a processor must fail."""

    def is_met_by(self, turtle):
        report = graph_from(quad.triple for quad in parse(turtle, RdfFormat.TURTLE))
        messages = set(self.expected.objects(None, SH.resultMessage))
        root = report.value(None, RDF.type, SH.ValidationReport)
        return isomorphic(_cleaned(report, root, messages), self.expected)


def cases(folder):
    for file in sorted(folder.rglob("*.ttl")):
        graph = read_graph(file)[0]
        for test in graph.subjects(RDF.type, SHT.Validate):
            data, shapes = (
                Path(url2pathname(urlsplit(graph.value(test, MF.action / each)).path))
                for each in (SHT.dataGraph, SHT.shapesGraph)
            )
            result = graph.value(test, MF.result)
            messages = set(graph.objects(result, SH.result / SH.resultMessage))
            expected = None if result == SHT.Failure else _cleaned(graph, result, messages)
            yield Case(file.relative_to(folder).as_posix(), data, shapes, expected)


def _cleaned(graph, report, messages):
    cleaned = Graph()

    def copied_path(path):
        if not isinstance(path, BNode):
            return path
        copy = BNode()
        for predicate, value in graph.predicate_objects(path):
            cleaned.add((copy, predicate, copied_path(value)))
        return copy

    for node in (report, *graph.objects(report, SH.result)):
        for predicate, value in graph.predicate_objects(node):
            if predicate in COMPARED or (predicate == SH.resultMessage and value in messages):
                said = copied_path(value) if predicate == SH.resultPath else value
                cleaned.add((node, predicate, said))
    return cleaned
