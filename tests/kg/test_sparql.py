import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from pyoxigraph import Literal, NamedNode

from ontokeel import OntokeelError
from tests.conftest import Project, on_both_stores


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("sparql"))
    project.extract("a.txt", "The ELAC controls the rudder.")
    return project.graph


@pytest.fixture
def endpoint():
    """A SPARQL server of our own that counts its calls."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.server.calls += 1
            self.rfile.read(int(self.headers["Content-Length"]))
            answer = json.dumps({"head": {"vars": []}, "results": {"bindings": [{}]}}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/sparql-results+json")
            self.send_header("Content-Length", str(len(answer)))
            self.end_headers()
            self.wfile.write(answer)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.url = 0, f"http://127.0.0.1:{server.server_port}/"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "query",
    [
        "ASK { SERVICE <URL> { ?s ?p ?o } }",
        "ask{?s ?p ?o.sErViCe silent<URL>{?s ?p ?o}}",
        "ASK { SERVICE # a comment\n SILENT <URL> { ?s ?p ?o } }",
        "PREFIX : <URL> ASK { SERVICE: { ?s ?p ?o } }",
        "PREFIX service: <URL> ASK { FILTER EXISTS { SERVICE service: { ?s ?p ?o } } }",
        "ASK { BIND ('#' AS ?x) { SELECT * { SERVICE <URL> { ?s ?p ?o } } } }",
        r"ASK { \u0053ERVICE <URL> { ?s ?p ?o } }",
    ],
)
def test_service_is_refused_however_it_is_written(graph, endpoint, query):
    with pytest.raises(OntokeelError):
        graph.query(query.replace("URL", endpoint.url))
    assert endpoint.calls == 0


def test_service_is_called_when_allowed(graph, endpoint):
    query = f"ASK {{ SERVICE <{endpoint.url}> {{ ?s ?p ?o }} }}"
    with pytest.raises(OntokeelError, match="--allow-service"):
        graph.query(query)
    assert graph.query(query, allow_service=True).boolean
    assert endpoint.calls == 1


def test_the_word_service_is_free_in_names_and_strings(graph):
    query = (
        'PREFIX service: <urn:> SELECT ?service { BIND ("SERVICE <x> {}" AS ?service) } # service'
    )
    assert list(graph.query(query)) == [{"service": "SERVICE <x> {}"}]


@pytest.mark.parametrize(
    "update", ["DELETE WHERE { ?s ?p ?o }", "CLEAR ALL", "INSERT DATA { <a:a> <a:a> 1 }"]
)
def test_a_query_never_writes(graph, update):
    with pytest.raises(OntokeelError, match="never writes"):
        graph.query(update)
    assert len(graph.facts()) == 1


def test_values_enter_a_query_as_terms(graph):
    query = "SELECT ?label ?by { ?part rdfs:label ?label . ?x fc:control ?part ; rdfs:label ?by }"
    rows = graph.query(query, {"label": Literal("rudder", language="en")})
    assert list(rows) == [{"label": "rudder", "by": "ELAC"}]


def test_csv_keeps_text_from_becoming_a_formula(graph):
    answer = graph.query('SELECT ?a ?b { VALUES (?a ?b) { ("=1+1" -5) } }')
    assert answer.to_csv() == "a,b\r\n'=1+1,-5\r\n"


def test_a_graph_comes_as_rows(graph):
    [row] = graph.query("CONSTRUCT WHERE { ?a fc:control ?b }")
    assert row["predicate"].endswith("#control")


@on_both_stores
def test_a_bound_variable_is_seen_by_filters(project):
    project.load("a.ttl", ":a a fc:Power ; fc:drive :b . :b a fc:Equipment . :c a fc:Equipment .")
    queries = [
        "SELECT ?s ?e { ?s a fc:Power FILTER EXISTS { ?s fc:drive ?e } }",
        "SELECT ?e ('{' AS ?x) # {\nWHERE { ?s fc:drive ?o FILTER(?o = ?e) }",
    ]
    for name, count in [("b", 1), ("c", 0)]:
        bound = {"e": NamedNode(f"http://example.org/{name}")}
        assert [len(project.graph.query(each, bound)) for each in queries] == [count] * 2
