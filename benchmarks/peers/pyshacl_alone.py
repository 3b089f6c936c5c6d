"""pySHACL on a file: pyshacl_alone.py SHAPES DATA. Prints each result's node and shape."""

import sys

import pyshacl
from rdflib import SH

shapes, data = sys.argv[1:]
report = pyshacl.validate(data, shacl_graph=shapes, inference="none")[1]
for result in report.objects(None, SH.result):
    print(report.value(result, SH.focusNode), report.value(result, SH.sourceShape))
