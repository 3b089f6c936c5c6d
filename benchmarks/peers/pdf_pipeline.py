"""What one would write without ontokeel: pdf_pipeline.py SHAPES PDF…

pdfminer.six, spaCy's entities, rdflib and pySHACL. It finds no relations.
"""

import sys
from urllib.parse import quote

import pyshacl
import spacy
from pdfminer.high_level import extract_text
from rdflib import RDF, RDFS, Graph, Literal, Namespace

EX = Namespace("http://example.org/")

shapes, *files = sys.argv[1:]
nlp = spacy.load("en_core_web_sm", enable=["ner"])
graph = Graph()
for file in files:
    for number, page in enumerate(nlp.pipe(extract_text(file).split("\f")), 1):
        for entity in page.ents:
            node = EX[quote(entity.text.lower())]
            graph.add((node, RDF.type, EX[entity.label_]))
            graph.add((node, RDFS.label, Literal(entity.text)))
            graph.add((node, EX.page, Literal(f"{file} {number}")))
pyshacl.validate(graph, shacl_graph=shapes)
graph.serialize("peer.ttl")
