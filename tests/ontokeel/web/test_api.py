"""The REST API, and the guard before it."""

import http.client
import json
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.conftest import on_both_stores
from tests.ontokeel.web.conftest import serving

DRIVES = "The hydraulic actuator drives the rudder."
TOKEN = "a-long-enough-token"


def test_the_api_describes_itself_and_answers_each_plain_get(examples):
    paths = examples.get("/openapi.json")["paths"]
    needs = {
        path: paths[path]["get"].get("parameters", ()) for path in paths if "get" in paths[path]
    }
    plain = {path for path in needs if not any(each["required"] for each in needs[path])}
    assert len(plain) > 10
    for path in plain - {"/sparql", "/api/review/export"}:
        examples.get(path)


def test_an_entity_is_found_by_any_name_and_its_facts_have_evidence(examples):
    [first, *others] = examples.get("/api/search", q="elac")
    assert first["label"] == "elevator aileron computer" and "ELAC 1" in str(others)
    assert examples.get("/api/search", q="Computers  AILERON")[0] == first
    around = examples.get("/api/neighbours", iri=first["iri"])
    fact = next(edge["fact"] for edge in around["edges"] if edge["fact"])
    assert examples.get(f"/api/facts/{fact}")["evidence"][0]["quote"]
    assert examples.get("/api/search", q="notify")[0]["modality"] == "required"


def test_questions_alarms_scenarios_and_findings(examples):
    assert examples.get("/api/ask", question="What does SEC 9 control?")["outcome"] == "no-node"
    assert examples.get("/api/diagnose", alarm="F/CTL L+R ELEV FAULT")["suspects"]
    assert examples.get("/api/scenario", name="transformer trips")["acts"]
    problem = {"problem": "The engine lost power, and the fuel tanks were empty.", "top": 1}
    assert "fuel" in examples.request("POST", "/api/reuse/suggest", json=problem).json()[0]["text"]


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("/api/neighbours", {"iri": "no iri"}),
        ("/api/facts/fact-0", {}),
        ("/api/runs/none/report.html", {}),
        ("/api/ask", {"question": " "}),
        ("/api/ontology", {"domain": "../examples/x.ttl"}),
    ],
)
def test_a_bad_request_gets_its_cause(examples, path, query):
    response = examples.request("GET", path, query)
    assert response.status == 400 and response.json()["detail"]


@on_both_stores
def test_uploads_and_the_command_line_work_on_one_store(site):
    run = site.upload("a.txt", DRIVES, scope="A320")
    assert (run["state"], run["summary"]["accepted"]) == ("passed", 1)
    assert site.get(f"/api/runs/{run['id']}/report.json")["conforms"]
    [fact] = site.project.run("facts", "--format", "json").json
    assert site.project.run("review", "reject", fact["id"]).code == 0
    assert site.get("/api/facts", status="rejected")[0]["id"] == fact["id"]
    site.project.write("b.txt", "The SEC controls the spoilers.")
    assert site.project.run("extract", "b.txt", "--domain", "flight-control").code == 0
    assert site.get("/sparql", query="ASK { [] fc:control [] }")["boolean"]
    assert [each["label"] for each in site.get("/api/search", q="spoil")] == ["spoiler"]
    assert site.request("DELETE", "/api/documents", {"name": "uploads/a.txt"}).status == 200
    assert site.project.graph.documents() == ["b.txt"]
    assert not list(site.project.folder.rglob("uploads/*"))


def test_an_upload_s_name_is_never_a_path_and_pruning_keeps_it(site):
    for name in ("../../escape.txt", "C:\\manuals\\ata 27.txt"):
        assert site.upload(name, DRIVES)["state"] == "passed"
    assert not list(site.project.folder.parent.rglob("escape*"))
    site.project.write("b.txt", DRIVES)
    site.project.run("extract", ".", "--domain", "flight-control", "--prune")
    assert site.project.graph.documents() == ["b.txt", "uploads/ata 27.txt", "uploads/escape.txt"]
    assert site.request("POST", "/api/documents", fields={"files": ("a.exe", "x")}).status == 400
    assert "empty" in site.upload("empty.txt", "")["messages"][0]


def test_a_body_past_the_limit_is_refused_with_or_without_a_length(examples):
    connection = http.client.HTTPConnection("127.0.0.1", examples.port)
    connection.request("POST", "/api/documents", headers={"Content-Length": str(2**30)})
    assert connection.getresponse().read() == b"The request is larger than 200 MiB."
    chunks, kind = iter([b" " * 2**19] * 3), {"Content-Type": "application/json"}
    assert examples.request("POST", "/api/predict", body=chunks, headers=kind).status == 413


def test_reviewers_at_once_lose_no_decision(site):
    site.upload("a.txt", " ".join(f"Motor {n} drives the rudder." for n in range(1, 17)))
    ids = [fact["id"] for fact in site.get("/api/facts")]

    def reject(fact):
        return site.request("POST", "/api/review/reject", json={"facts": [fact], "reviewer": fact})

    with ThreadPoolExecutor(8) as reviewers:
        assert {each.status for each in reviewers.map(reject, ids)} == {200}
    assert {each["reviewer"] for each in site.get("/api/review/log")} == set(ids)
    assert site.get("/api/facts") == []
    assert len(site.request("GET", "/api/review/export").data.splitlines()) == 16


def test_a_hub_comes_a_page_at_a_time(site):
    site.upload("a.txt", " ".join(f"The trim motor drives spoiler {n}." for n in range(1, 71)))
    hub = site.get("/api/search", q="trim motor")[0]["iri"]
    pages = [site.get("/api/neighbours", iri=hub, offset=at) for at in (0, 30, 60)]
    assert [page["has_more"] for page in pages] == [True, True, False]
    assert len({edge["object"] for page in pages for edge in page["edges"]}) == 70


def websocket_status(site, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", site.port)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = b64encode(bytes(16)).decode()
    connection.request(
        "GET", "/_nicegui_ws/socket.io/?EIO=4&transport=websocket", headers=upgrade | headers
    )
    return connection.getresponse().status


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_everywhere(examples, headers):
    for path in ("/", "/api/domains", "/sparql"):
        assert examples.request("GET", path, headers=headers).status == 403
    assert websocket_status(examples, **headers) == 403
    assert websocket_status(examples, Origin=examples.url) == 101


@pytest.mark.parametrize("options", [["--host", "0.0.0.0"], ["--allow-host", "kg.example"]])
def test_any_other_address_needs_a_token(project, options):
    done = project.run("serve", *options)
    assert done.code == 2 and "needs a token" in done.err


def test_a_port_in_use_is_named(examples, project):
    done = project.run("serve", "--port", examples.port)
    assert done.code == 2 and "another --port" in done.err


def test_with_a_token_nothing_is_served_without_it(project, visit):
    with serving(project, "--allow-host", "kg.example", ONTOKEEL_TOKEN=TOKEN) as site:
        basic = b64encode(f"anyone:{TOKEN}".encode()).decode()
        for login, status in [
            ("", 401),
            ("Bearer guess", 401),
            (f"Bearer {TOKEN}", 200),
            (f"Basic {basic}", 200),
        ]:
            headers = {"Authorization": login, "Host": "kg.example"}
            assert site.request("GET", "/api/domains", headers=headers).status == status
        assert websocket_status(site) == 403
        page = visit(site, "/", is_ready=False)
        for token in ("guess", TOKEN):
            page.get_by_label("Access token").fill(token)
            page.get_by_role("button").click()
        page.get_by_text("The graph is empty").wait_for()
        assert TOKEN not in json.dumps(page.context.cookies())


@pytest.mark.parametrize("second", ["a.txt", "old.doc"])
def test_an_upload_is_kept_whole_or_not_at_all(site, second):
    files = [("files", (name, DRIVES)) for name in ("a.txt", second)]
    response = site.request("POST", "/api/documents", fields=[*files, ("domain", "flight-control")])
    assert response.status == 400 and second in response.json()["detail"]
    assert not list(site.project.store.glob("*/uploads/*"))
