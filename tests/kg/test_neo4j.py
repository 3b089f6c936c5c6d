"""With NEO4J_URI set, the Bolt tests also run against that server, and empty its database."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from datetime import date, datetime
from random import Random

import pyoxigraph as ox
import pytest

from kg.vocabulary import RDF, XSD, is_record
from ontokeel import OntokeelError
from tests.conftest import ROOT, Project
from tests.servers import free_port, listening

ODD = "a \"b\" 'c' `d`;\n$rows \\u0041 \\ 液压泵 😀"
PLANT = """<http://example.org/plant> a owl:Ontology .
:Pump a owl:Class . :Tank a owl:Class . :feeds a owl:ObjectProperty .
:a a owl:DatatypeProperty . :b a owl:DatatypeProperty . :c a owl:DatatypeProperty .
<http://example.org/other/Pump> a owl:Class ."""
LITERALS = [
    *("1", "-7", "1.50", "2.5e0", '"0.1"^^xsd:double', '"INF"^^xsd:double', '"07"^^xsd:int'),
    *("99999999999999999999", "true", '"1"^^xsd:boolean', '"2024-02-29"^^xsd:date'),
    *('"2024-02-29Z"^^xsd:date', '"2024-02-29T01:02:03"^^xsd:dateTime', '"P1D"^^xsd:duration'),
    *('"2024-02-29T01:02:03+08:00"^^xsd:dateTime', '""', '"a@en"', '"a@en"@de', '"a"', '"x^^y"'),
    *(json.dumps(ODD, ensure_ascii=False), '"泵"@zh-Hans', '"1e+30"^^xsd:double', '"k"^^:own'),
]
READERS = {
    **{"string": str, "long": int, "double": float, "boolean": "true".__eq__},
    **{"date": date.fromisoformat, "datetime": datetime.fromisoformat},
    "localdatetime": datetime.fromisoformat,
}


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            fields = {}
            for (key, _, kind), cell in ((h.rpartition(":"), c) for h, c in row.items() if c):
                read = READERS.get(kind.removesuffix("[]"), str)
                is_array = kind.endswith("[]") or kind == "LABEL"
                fields[key or kind] = (
                    list(map(read, cell.split("\x1f"))) if is_array else read(cell)
                )
            yield fields


def literal_of(value):
    if isinstance(value, str):
        tagged = re.fullmatch(r"(.*)@([A-Za-z][A-Za-z0-9-]*)", value, re.S)
        return ox.Literal(tagged[1], language=tagged[2]) if tagged else ox.Literal(value)
    if isinstance(value, date):
        return ox.Literal(
            value.isoformat(), datatype=XSD.dateTime if "T" in value.isoformat() else XSD.date
        )
    text = str(value).lower()
    return ox.Literal(
        text, datatype={bool: XSD.boolean, int: XSD.integer, float: XSD.double}[type(value)]
    )


def as_rdf(nodes, relationships, prefixes):
    """The way back, as docs/neo4j.md tells it."""

    def term(name):
        prefix, _, local = name.partition("__")
        return ox.NamedNode(prefixes[prefix] + local)

    for node in nodes:
        subject, exact = (
            ox.NamedNode(node["uri"]),
            [e.split(" ", 1) for e in node.get("_exact", ())],
        )
        yield from ((subject, RDF.type, term(each)) for each in node["LABEL"] if each != "Resource")
        for key in (key for key in node if "__" in key and key not in dict(exact)):
            yield from ((subject, term(key), literal_of(value)) for value in node[key])
        for key, text in exact:
            [quad] = ox.parse(f"{subject} {term(key)} {text} .", ox.RdfFormat.N_TRIPLES)
            yield tuple(quad.triple)
    for each in relationships:
        yield ox.NamedNode(each["START_ID"]), term(each["TYPE"]), ox.NamedNode(each["END_ID"])


def through_csv(project):
    folder = project.folder / "csv"
    project.graph.export(folder, "neo4j-csv")
    [prefixes] = read_csv(folder / "prefixes.csv")
    return set(
        as_rdf(read_csv(folder / "nodes.csv"), read_csv(folder / "relationships.csv"), prefixes)
    )


def graph_of(project):
    project.graph.export(project.folder / "graph.nq", "nquads")
    triples = (tuple(quad.triple) for quad in ox.parse(path=project.folder / "graph.nq"))
    return {triple for triple in triples if not is_record(triple[0].value)}


def loaded_anew(triples, domain, folder):
    project = Project(folder)
    file = project.write("back.nt", "".join(f"{ox.Triple(*each)} .\n" for each in triples))
    assert project.graph.load(file, domain).quarantined == 0
    return graph_of(project)


@pytest.mark.parametrize("seed", range(20))
def test_any_graph_comes_back_the_same(project, seed):
    random, lines = Random(seed), []
    pools = {name: random.sample(LITERALS, random.choice([1, 1, 2, 5])) for name in "abc"}
    for subject in (":p1", ":p2", "<urn:x:泵>", "_:b"):
        kind = random.choice([":Pump", ":Tank", "<http://example.org/other/Pump>"])
        lines += [f"{subject} a {kind} ; :feeds {random.choice([':p1', ':p2', ':far'])} ."]
        lines += [f"{subject} :{p} {random.choice(pools[p])} ." for p in random.choices("abc", k=4)]
    assert not project.load("a.ttl", "\n".join(lines), project.write("o.ttl", PLANT)).quarantined
    assert through_csv(project) == graph_of(project)


@pytest.mark.parametrize("domain", ["flight-control", "phm", "dispatch", "reports"])
def test_the_bundled_instances_come_back_the_same(project, domain):
    project.graph.load(ROOT / f"ontology/{domain}/instances.ttl", domain)
    assert loaded_anew(through_csv(project), domain, project.folder / "b") == graph_of(project)
    assert project.graph.export(project.folder / "g.cypher", "cypher", vocabulary="ignore")["nodes"]


@pytest.mark.parametrize(
    ("domain", "name"), [("phm", "fault-cases.csv"), ("dispatch", "switching-rules.md")]
)
def test_an_extracted_graph_comes_back_the_same(project, domain, name):
    project.graph.extract(ROOT / "examples" / name, domain, min_confidence=0)
    assert loaded_anew(through_csv(project), domain, project.folder / "b") == graph_of(project)
    assert loaded_anew(graph_of(project), domain, project.folder / "c") == graph_of(project)


@pytest.mark.parametrize("name", ["pizza/rdfxml/pizza.owl", "fmea/asset.ttl"])
def test_the_instances_of_a_real_ontology_come_back_the_same(project, data, name):
    project.graph.load(data / "ontologies" / name, data / "ontologies" / name)
    assert (
        loaded_anew(through_csv(project), data / "ontologies" / name, project.folder / "b")
        == graph_of(project)
        != set()
    )


def test_each_fact_is_one_relationship_with_its_evidence(project):
    project.extract("a.md", "# Yaw\n\nThe left actuator is connected to the rudder.")
    project.extract("b.md", "The SEC controls the spoilers.", min_confidence=1)
    assert project.graph.export(project.folder / "csv", "neo4j-csv", vocabulary="IGNORE") == {
        **{"nodes": 3, "relationships": 2}
    }
    links = {each["TYPE"]: each for each in read_csv(project.folder / "csv/relationships.csv")}
    assert links.keys() == {"connectTo", "unitOf"}
    assert [links["connectTo"][key] for key in ("scenario", "source", "evidence")] == [
        *(["Yaw"], ["a.md, page 1"], ["The left actuator is connected to the rudder."])
    ]


@pytest.fixture
def plant(project):
    data = f""":p a :Pump ; :feeds :t ; rdfs:label {json.dumps(ODD)} ; :a 1, 2 ; :b 1e30 ;
        :c "2024-02-29"^^xsd:date . :t a :Tank ; :feeds :old . :old a :Tank ."""
    project.load("a.ttl", data.replace("\\ud83d\\ude00", "😀"), project.write("o.ttl", PLANT))
    return project


def test_the_modes_name_terms_and_two_terms_never_share_a_name(plant):
    def labels(**options):
        plant.graph.export(plant.folder / "csv", "neo4j-csv", **options)
        return {
            label for node in read_csv(plant.folder / "csv/nodes.csv") for label in node["LABEL"]
        }

    assert "http://example.org/Pump" in labels(vocabulary="keep")
    assert labels(vocabulary="ignore") == {"Resource", "Pump", "Tank"}
    plant.load("b.ttl", ":q a <http://example.org/other/Pump> .", plant.folder / "o.ttl")
    with pytest.raises(OntokeelError, match="would both be named Pump"):
        labels(vocabulary="ignore")
    mapping = plant.write("map.toml", '"http://example.org/other/Pump" = "旧`泵"')
    assert labels(mapping=mapping) == {"Resource", "Pump", "Tank", "旧`泵"}
    with pytest.raises(OntokeelError, match=r"no term rdfs:lable\. Did you mean rdfs:label"):
        labels(mapping=plant.write("map.json", '{"rdfs:lable": "title"}'))


def statements_of(script):
    return script.read_text("utf-8").split(";\n\n")[:-1]


def test_neo4js_own_checker_finds_no_error(plant):
    folder = ROOT / "tests/cypher"
    if not shutil.which("node") or not (folder / "node_modules").exists():
        pytest.skip("needs `npm install` in tests/cypher")
    plant.load("b.ttl", " ".join(f":e :b {each} ." for each in LITERALS), plant.folder / "o.ttl")
    plant.load(
        "c.ttl", ':e rdfs:comment "2024-02-29T01:02:03Z"^^xsd:dateTime .', plant.folder / "o.ttl"
    )
    statements = [each.read_text() for each in (ROOT / "kg/neo4j/statements").iterdir()]
    statements += re.findall(
        r"```cypher\n(.*?)```", (ROOT / "docs/neo4j.md").read_text("utf-8"), re.S
    )
    mapping = plant.write("map.toml", '"rdfs:label" = "标题 `x`"')
    for options in [{}, {"vocabulary": "keep"}, {"mapping": mapping}]:
        plant.graph.export(plant.folder / "g.cypher", "cypher", **options)
        statements += statements_of(plant.folder / "g.cypher")
    given = json.dumps([*statements, "MATCH (n) RETURN m"])
    done = subprocess.run(
        ["node", folder / "check.cjs"], input=given, capture_output=True, text=True
    )
    assert json.loads(done.stdout) == ["Variable `m` not defined"] * 2


@pytest.fixture(scope="module", params=["stand-in", *["neo4j"] * ("NEO4J_URI" in os.environ)])
def bolt(request, tmp_path_factory):
    if request.param == "neo4j":
        yield os.environ["NEO4J_URI"], {}
        return
    pytest.importorskip("arcadedb_embedded")
    port, folder = free_port(), tmp_path_factory.mktemp("bolt")
    command = [sys.executable, ROOT / "tests/bolt_stand_in.py", folder, port, free_port()]
    quiet = {"cwd": folder, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with listening(command, port, **quiet) as process:
        assert process.stdout.readline() == b"ready\n"
        login = {"NEO4J_USERNAME": "root", "NEO4J_PASSWORD": "stand-in-password"}
        yield f"bolt://127.0.0.1:{port}", login


class Database:
    def __init__(self, url, driver):
        self.url, self._driver = url, driver

    def rows(self, statement):
        return [record.data() for record in self._driver.execute_query(statement).records]

    def content(self):
        nodes = self.rows("MATCH (n:Resource) RETURN labels(n) AS LABEL, properties(n) AS said")
        links = self.rows(
            "MATCH (a)-[r]->(b) RETURN a.uri AS START_ID, type(r) AS TYPE, b.uri AS END_ID"
        )
        return [n["said"] | {"LABEL": sorted(n["LABEL"])} for n in nodes], links

    def triples(self):
        [row] = self.rows("MATCH (p:_NsPrefDef) RETURN properties(p) AS prefixes")
        nodes, links = self.content()
        for values in (each for node in nodes for each in node.values() if isinstance(each, list)):
            values[:] = [v.to_native() if hasattr(v, "to_native") else v for v in values]
        return set(as_rdf(nodes, links, row["prefixes"]))


@pytest.fixture
def database(bolt, monkeypatch):
    neo4j = pytest.importorskip("neo4j")
    for name, value in bolt[1].items():
        monkeypatch.setenv(name, value)
    login = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"]
    with neo4j.GraphDatabase.driver(bolt[0], auth=login) as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n")
        yield Database(bolt[0], driver)


def test_bolt_and_the_script_give_the_same_graph_back(plant, database):
    assert plant.run("export", database.url, "--to", "neo4j").code == 0
    assert database.triples() == graph_of(plant)
    database.rows("MATCH (n) DETACH DELETE n")
    plant.graph.export(plant.folder / "g.cypher", "cypher")
    for statement in statements_of(plant.folder / "g.cypher"):
        database.rows(statement)
    assert database.triples() == graph_of(plant)


def test_exporting_again_drops_what_has_gone_and_touches_no_other_data(plant, database):
    plant.graph.export(database.url, "neo4j")
    database.rows(
        """MATCH (t:Resource {uri: 'http://example.org/t'}), (p:Resource {uri: 'http://example.org/p'})
        CREATE (:Resource {uri: 'urn:theirs'})-[:LIKES]->(t) SET p.note = 'theirs'"""
    )
    before = database.content()
    plant.graph.export(database.url, "neo4j")
    assert database.content() == before

    plant.load("a.ttl", ":p a :Tank ; :a 3 .", plant.folder / "o.ttl")
    plant.graph.export(database.url, "neo4j", vocabulary="ignore")
    nodes, links = database.content()
    assert {
        n["uri"]: {k: v for k, v in n.items() if k[0] != "_" and k != "uri"} for n in nodes
    } == {
        "http://example.org/p": {
            "LABEL": ["Resource", "Tank"],
            "a": [3],
            "name": "p",
            "note": "theirs",
        },
        "http://example.org/t": {"LABEL": ["Resource"]},
        "urn:theirs": {"LABEL": ["Resource"]},
    }
    assert [link["TYPE"] for link in links] == ["LIKES"]


def test_an_export_never_takes_over_the_nodes_of_another(plant, database):
    plant.graph.export(database.url, "neo4j", name="first")
    before = database.content()
    with pytest.raises(OntokeelError, match="from the export named first"):
        plant.graph.export(database.url, "neo4j", name="second", vocabulary="ignore")
    assert database.content() == before


def test_the_docs_queries_find_what_they_promise(project, database):
    project.graph.extract({"k.pdf": ROOT / "examples/k200-flight-controls.pdf"}, "flight-control")
    project.graph.extract({"f.csv": ROOT / "examples/fault-cases.csv"}, "phm")
    project.graph.extract({"d.md": ROOT / "examples/dispatch-rules-zh.md"}, "dispatch")
    project.graph.export(database.url, "neo4j")
    queries = re.findall(r"```cypher\n(.*?)```", (ROOT / "docs/neo4j.md").read_text("utf-8"), re.S)
    assert queries and all(map(database.rows, queries))


def test_a_refused_login_and_a_missing_server_are_named_without_the_password(plant, database):
    for url, words in [
        (database.url, "refused the login"),
        (f"bolt://127.0.0.1:{free_port()}", "cannot be reached"),
        (database.url.replace("//", "//neo4j:my-guess@"), "takes no login"),
    ]:
        done = plant.run("export", url, "--to", "neo4j", NEO4J_PASSWORD="my-guess")
        assert done.code == 2 and words in done.err and "my-guess" not in done.err + done.out
