"""Consistency and unsatisfiable classes, by the HermiT that owlready2 carries.

It is started here and not by `sync_reasoner`, which has no time limit, and which needs the
ontology loaded in owlready2: that imports any Python module that an annotation names.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from rdflib import OWL, RDF, RDFS, Graph, URIRef

from kg.errors import needs_extra
from kg.ontology import as_n_triples
from kg.owl import SWRL
from kg.schema import Axioms
from ontokeel.authoring.remarks import Remark

_SECONDS = 300


class NotCheckedError(Exception):
    """The reasoner gave no verdict. The message says why."""


def reason(graph: Graph, iri: str) -> Iterator[Remark]:
    """`graph` is an ontology with its imports and its instances."""
    output = _hermit(graph)
    if "InconsistentOntologyException" in output:
        yield Remark(
            iri,
            "Violation",
            "The ontology is inconsistent: its axioms and instances contradict each other.",
        )
        return
    if not (listed := re.search(r"Classes equivalent to '\S+Nothing':\n((?:\t.*\n)*)", output)):
        cause = re.search(
            r"^(?:It all went pear-shaped|Exception in thread \S+ \S+): (.*)", output, re.M
        )
        raise NotCheckedError(f"HermiT failed: {cause[1] if cause else output.strip()[:300]}")
    axioms = Axioms(graph)
    empty = set(listed[1].split()) - {str(OWL.Nothing)}
    for term in sorted(empty):
        message = f"'{axioms.label(URIRef(term))}' is unsatisfiable: it can have no member"
        yield Remark(term, "Violation", f"{message}{_why(term, empty, axioms)}.")


def _hermit(graph: Graph) -> str:
    if (package := find_spec("owlready2")) is None:
        raise NotCheckedError(f"it {needs_extra('owl')}")
    if (java := shutil.which("java")) is None:
        raise NotCheckedError("HermiT needs Java, and there is no java on the PATH.")
    home = Path(str(package.origin)).with_name("hermit")
    with TemporaryDirectory() as folder:
        file = Path(folder, "closure.ttl")
        file.write_text(as_n_triples(_for_hermit(graph)), encoding="utf-8")
        command = [
            *(java, "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-XX:TieredStopAtLevel=1"),
            *("-cp", os.pathsep.join([str(home), str(home / "HermiT.jar")])),
            "org.semanticweb.HermiT.cli.CommandLine",
            *("--no-prefixes", "--ignoreUnsupportedDatatypes", "--unsatisfiable", file.as_uri()),
        ]
        try:
            done = subprocess.run(command, capture_output=True, timeout=_SECONDS, check=False)
        except subprocess.TimeoutExpired as error:
            raise NotCheckedError(f"HermiT did not finish in {_SECONDS} s.") from error
    return (done.stdout + done.stderr).decode(errors="replace").replace("\r\n", "\n")


def _for_hermit(graph: Graph) -> Graph:
    """Without imports, which it would fetch, and with RDFS's classes declared as OWL's."""
    closure = graph + Graph()
    closure.remove((None, OWL.imports, None))
    for term in graph.subjects(RDF.type, RDFS.Class):
        closure.add((term, RDF.type, OWL.Class))
    # It refuses all of an ontology that has a rule with a built-in.
    for rule in graph.subjects(RDF.type, URIRef(f"{SWRL}Imp")):
        parts = graph.cbd(rule)
        closure -= parts if (None, URIRef(f"{SWRL}builtin"), None) in parts else Graph()
    return closure


def _why(term: str, empty: set[str], axioms: Axioms) -> str:
    """The two commonest causes. For the others, Protégé explains."""
    above = sorted(axioms.superclasses(term))
    for parent in axioms.parents(URIRef(term)):
        if str(parent) in empty:
            return f", as it is a kind of '{axioms.label(parent)}', which is unsatisfiable too"
    for one, other in axioms.disjoint_pairs:
        if str(one) in above and str(other) in above:
            pair = f"'{axioms.label(one)}' and '{axioms.label(other)}'"
            return f", as it is both {pair}, which are disjoint"
    return ""
