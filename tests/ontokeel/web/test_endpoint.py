"""/sparql, as standard clients see it."""

import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pyoxigraph as ox
import pytest
from rdflib import RDFS, Graph, Literal
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from tests.servers import until

SELECT = 'SELECT ?name { ?unit fc:acronym "ELAC" ; rdfs:label ?name }'
CONSTRUCT = 'CONSTRUCT WHERE { ?unit fc:acronym "ELAC" }'
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
NAME = "elevator aileron computer"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_queries_it(examples, method):
    graph = Graph(SPARQLStore(f"{examples.url}/sparql", method=method))
    assert [str(row.name) for row in graph.query(SELECT)] == [NAME]
    assert len(list(graph.subjects(RDFS.label, Literal(NAME, "en")))) == 1
    assert len(graph.query(CONSTRUCT)) == 1 and graph.query("ASK { ?s ?p ?o }").askAnswer


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_sparqlwrapper_queries_it(examples, method):
    client = pytest.importorskip("SPARQLWrapper").SPARQLWrapper(f"{examples.url}/sparql")
    client.setMethod(method)
    client.setQuery(SELECT)
    assert NAME in client.queryAndConvert().toxml()
    client.setReturnFormat("json")
    assert client.queryAndConvert()["results"]["bindings"][0]["name"]["value"] == NAME
    client.setQuery(CONSTRUCT)
    for form in ("xml", "json-ld"):
        client.setReturnFormat(form)
        assert len(client.queryAndConvert()) == 1


@pytest.mark.parametrize(
    ("query", "accept", "given"),
    [
        (SELECT, "*/*", "application/sparql-results+json"),
        (
            SELECT,
            "text/csv;q=0.5, application/sparql-results+xml",
            "application/sparql-results+xml",
        ),
        (SELECT, "text/tab-separated-values", "text/tab-separated-values"),
        (SELECT, "text/html, text/csv;q=0.1", "text/csv"),
        (CONSTRUCT, "*/*", "text/turtle"),
        (CONSTRUCT, "application/n-triples", "application/n-triples"),
    ],
)
def test_the_form_is_negotiated(examples, query, accept, given):
    response = examples.request("GET", "/sparql", {"query": query}, headers={"Accept": accept})
    assert response.headers["Content-Type"].partition(";")[0] == given
    if query is CONSTRUCT:
        assert len(list(ox.parse(response.data, ox.RdfFormat.from_media_type(given)))) == 1
    else:
        assert NAME.encode() in response.data


def test_a_dataset_can_be_named(examples):
    asked = {"query": "ASK { ?s ?p ?o }", "default-graph-uri": "urn:nothing"}
    assert examples.get("/sparql", **asked)["boolean"] is False


def test_a_formula_stays_text_in_csv(examples):
    query = {"query": 'SELECT ?x { BIND ("=1+1" AS ?x) }'}
    response = examples.request("GET", "/sparql", query, headers={"Accept": "text/csv"})
    assert response.data == b"x\r\n'=1+1\r\n"


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"body": "CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}}, 403),
        ({"body": "update=CLEAR+ALL", "headers": FORM}, 403),
        ({"body": "query=CLEAR+ALL", "headers": FORM}, 400),
        ({"body": "query=LOAD+<URL>", "headers": FORM}, 400),
        ({"body": "query=ASK{SERVICE<URL>{?s+?p+?o}}", "headers": FORM}, 400),
        ({"body": "query=ASK{}&query=ASK{}", "headers": FORM}, 400),
        ({"body": "query=%FF", "headers": FORM}, 400),
        ({"body": "query=ASK{}&default-graph-uri=a+b", "headers": FORM}, 400),
        ({"body": "ASK {}", "headers": {"Content-Type": "text/plain"}}, 415),
        ({"body": "query=ASK{}", "headers": FORM | {"Accept": "image/png"}}, 406),
        ({"body": f"query=ASK{'{' * 200_000}", "headers": FORM}, 503),
        ({"body": f"query=ASK{{}}{'+' * 2**20}", "headers": FORM}, 413),
    ],
)
def test_what_is_no_plain_query_is_refused(examples, options, status):
    body = options["body"].replace("URL", f"{examples.url}/sparql")
    assert examples.request("POST", "/sparql", **options | {"body": body}).status == status
    assert examples.get("/sparql", query="ASK { ?s ?p ?o }")["boolean"]


def test_a_runaway_query_is_really_stopped_and_others_are_answered_meanwhile(examples):
    def spent():
        return sum(
            each.cpu_times().user for each in psutil.Process(examples.process.pid).children()
        )

    def is_idle():
        before = spent()
        time.sleep(0.3)
        return abs(spent() - before) < 0.03

    with ThreadPoolExecutor(4) as clients:
        asked = [
            clients.submit(examples.request, "GET", "/sparql", {"query": RUNAWAY}) for _ in range(4)
        ]
        assert examples.get("/sparql", query=SELECT)["results"]["bindings"]
        for response in (each.result() for each in asked):
            assert response.status == 503 and b"time limit of 2 s" in response.data
    until(is_idle, 10)
