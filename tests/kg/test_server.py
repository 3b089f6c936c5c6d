"""What only a store on a server can meet. A proxy before the real server makes the trouble."""

import json
import subprocess
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import urllib3

from kg.vocabulary import LEDGER, PRIVATE
from ontokeel import KnowledgeGraph, OntokeelError, Server
from tests.conftest import ROOT, Project
from tests.servers import free_port, oxigraph, until

RULES = ("--domain", "flight-control", "--extractor", "rules")
OLD, NEW = "The ELAC controls the rudder.", "The SEC controls the spoilers."
MANY = " ".join(f"SEC {n} controls spoiler {n}." for n in range(1, 40))


@pytest.fixture
def server():
    with oxigraph() as url:
        yield url


@pytest.fixture
def proxy(server):
    class Proxy(BaseHTTPRequestHandler):
        trouble = staticmethod(lambda request, forward: forward())

        def do_POST(self):
            self.body = self.rfile.read(int(self.headers["Content-Length"]))

            def forward():
                path, headers = self.path.replace("/ds/sparql", "/query"), dict(self.headers)
                done = urllib3.request("POST", server + path, body=self.body, headers=headers)
                return done.status, done.data, {"Content-Type": done.headers.get("Content-Type")}

            if answer := Proxy.trouble(self, forward):
                self.send_response(answer[0])
                for header in ({"Content-Length": len(answer[1])} | answer[2]).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(answer[1])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as running:
        Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        Proxy.url = f"http://127.0.0.1:{running.server_port}"
        yield Proxy
        running.shutdown()


def insert(server, data):
    headers = {"Content-Type": "application/sparql-update"}
    urllib3.request("POST", f"{server}/update", body=f"INSERT DATA {{ {data} }}", headers=headers)


def is_commit(request):
    return b"#state>" in request.body and request.path == "/update"


def test_a_server_ends_up_with_the_graph_of_a_folder(server, tmp_path):
    folder, served = Project(tmp_path / "a"), Project(tmp_path / "b", server)
    for project in (folder, served):
        project.graph.extract(
            {"k.pdf": ROOT / "examples/k200-flight-controls.pdf"}, "flight-control"
        )
        project.extract("b.txt", f"{MANY} The “odd” \\u0041 `servo`\nmotor drives the rudder.")
        project.load("c.ttl", r':a a fc:Power ; rdfs:label "q\"`\n\\u0041 液压 😀"@zh .')
        project.extract("b.txt", NEW)
    assert served.triples() == folder.triples()
    for arguments in [
        ["facts"],
        ["diagnose", "F/CTL L+R ELEV FAULT"],
        ["ask", "What controls the elevator?"],
        ["scenario"],
        ["validate"],
        ["review", "queue"],
        ["query", "acronyms"],
    ]:
        one, other = (each.run(*arguments, "--format", "json") for each in (folder, served))
        assert (one.code, one.json) == (other.code, other.json)
    assert not (served.folder / "ontokeel-store").exists()


def test_other_data_on_the_server_outlasts_a_new_ontology(server, tmp_path):
    project, theirs = Project(tmp_path, server), "<urn:a> <urn:b> 1 . GRAPH <urn:g> { [] a 2 }"
    insert(server, theirs)
    project.extract("a.txt", OLD)
    project.extract("a.txt", NEW, "phm")
    assert project.holds(theirs) and not project.holds("[] fc:control []")


def test_a_triple_that_was_there_before_outlasts_the_file_that_states_it_too(server, tmp_path):
    project = Project(tmp_path, server)
    insert(server, '<http://example.org/a> <http://www.w3.org/2000/01/rdf-schema#label> "mine"')
    project.load("a.ttl", ':a a fc:Power ; rdfs:label "mine" .')
    project.extract("b.txt", NEW, "phm")
    project.graph.remove("a.ttl")
    assert project.holds(':a rdfs:label "mine"') and not project.holds(":a a fc:Power")


@pytest.mark.parametrize("store", ["ada:s3cret@127.0.0.1:1", "http:/ada:s3cret@127.0.0.1:1"])
def test_a_mistyped_url_is_no_folder_and_is_not_shown(project, store):
    done = project.run("facts", "--store", store)
    assert done.code == 2 and "base URL" in done.err and "s3cret" not in done.err


def test_a_change_to_a_large_store_reads_only_what_it_touches(proxy, tmp_path, monkeypatch):
    monkeypatch.setattr("kg.server_snapshot._QUADS_IN_A_ROUND_TRIP", 1)
    project, sizes = Project(tmp_path, proxy.url), []
    project.extract("many.txt", MANY)
    proxy.trouble = lambda request, forward: sizes.append(len((done := forward())[1])) or done
    project.extract("a.txt", OLD)
    assert "ELAC control rudder" in project.facts() and max(sizes) < 300_000


def test_a_login_comes_from_the_environment_or_the_url_and_is_never_shown(proxy, tmp_path):
    wanted = {f"Basic {b64encode('ada:s3crét'.encode()).decode()}", "Bearer t0ken"}
    proxy.trouble = lambda request, forward: (
        forward() if request.headers["Authorization"] in wanted else (401, b"", {})
    )
    project = Project(tmp_path, proxy.url)
    project.write("a.txt", OLD)
    login = {"ONTOKEEL_STORE_USER": "ada", "ONTOKEEL_STORE_PASSWORD": "s3crét"}
    assert project.run("extract", "a.txt", *RULES, **login).code == 0
    assert project.run("facts", ONTOKEEL_STORE_TOKEN="t0ken").code == 0
    assert project.run("facts", "--store", proxy.url.replace("//", "//ada:s3cr%C3%A9t@")).code == 0
    done = project.run(
        "extract", "a.txt", *RULES, "--store", proxy.url.replace("//", "//ada:guess@")
    )
    assert done.code == 2 and "refused the login" in done.err
    assert "guess" not in done.err + (tmp_path / "ontokeel-report/report.json").read_text()


def test_other_paths_are_options(proxy, tmp_path):
    project = Project(tmp_path, proxy.url)
    project.extract("a.txt", OLD)
    assert project.run("facts", "--query-path", "/ds/sparql").code == 0
    assert "--query-path" in project.run("facts", "--query-path", "nowhere").err


def test_a_server_that_is_down_or_silent_is_named_after_few_tries(proxy):
    with pytest.raises(OntokeelError, match="cannot be reached"):
        KnowledgeGraph(f"http://127.0.0.1:{free_port()}").facts()
    proxy.trouble = lambda request, forward: time.sleep(1)
    with pytest.raises(OntokeelError, match=r"no answer in 0\.2 s"):
        KnowledgeGraph(Server(proxy.url, timeout=0.2)).facts()


def test_a_busy_server_is_asked_again(proxy, tmp_path):
    answers = iter([(503, b"", {})] * 2)
    proxy.trouble = lambda request, forward: next(answers, None) or forward()
    assert Project(tmp_path, proxy.url).extract("a.txt", OLD).accepted == 1


def capped(status, body, headers):
    content = json.loads(body)
    del content["results"]["bindings"][20:]
    return status, json.dumps(content).encode(), headers


@pytest.mark.parametrize(
    "cut",
    [
        capped,
        lambda status, body, headers: (status, body[:2000], headers),
        lambda status, body, headers: (
            status,
            body[:2000],
            headers | {"Content-Length": len(body)},
        ),
        lambda status, body, headers: (status, body, headers | {"X-SPARQL-MaxRows": "20"}),
    ],
)
def test_an_answer_that_was_cut_short_is_an_error(proxy, tmp_path, cut):
    project = Project(tmp_path, proxy.url)
    project.extract("a.txt", MANY)
    proxy.trouble = lambda request, forward: cut(*forward())
    for arguments in (["facts"], ["query", "SELECT * { ?a fc:control ?b }"]):
        done = project.run(*arguments)
        assert (done.code, done.out) == (2, "") and "cut short" in done.err


@pytest.mark.parametrize("arrives", [False, True])
def test_a_server_that_dies_in_a_write_keeps_the_document_whole(proxy, tmp_path, arrives):
    project = Project(tmp_path, proxy.url)
    project.extract("a.txt", OLD)
    proxy.trouble = lambda request, forward: (
        (arrives and forward() and None) if is_commit(request) else forward()
    )
    with pytest.raises(OntokeelError, match=r"connection broke.*wholly or not at all"):
        project.extract("a.txt", NEW)
    assert project.facts() == {"SEC control spoiler" if arrives else "ELAC control rudder"}


def test_the_claim_of_a_killed_writer_lapses(proxy, tmp_path):
    project, commits = Project(tmp_path, proxy.url), []
    project.write("a.txt", OLD)
    proxy.trouble = lambda request, forward: (
        commits.append(1) or time.sleep(1) if is_commit(request) and not commits else forward()
    )
    with subprocess.Popen(project.command("extract", "a.txt", *RULES), cwd=tmp_path) as run:
        until(lambda: commits)
        run.kill()
    project.extract("b.txt", NEW)
    assert project.facts() == {"SEC control spoiler"}


def test_a_default_graph_that_is_the_union_is_refused(tmp_path):
    with oxigraph("--union-default-graph") as url, pytest.raises(OntokeelError, match="union"):
        Project(tmp_path, url).extract("a.txt", OLD)


def test_a_store_of_a_later_format_is_refused_untouched(server, tmp_path):
    insert(server, f"""GRAPH {LEDGER} {{ {PRIVATE.store} {PRIVATE.state} '{{"format": 9}}' }}""")
    with pytest.raises(OntokeelError, match="format 9"):
        Project(tmp_path, server).extract("a.txt", OLD)
