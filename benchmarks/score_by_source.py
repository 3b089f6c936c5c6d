"""Score the bundled model on real and on model-written text apart: score_by_source.py FILE"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import ontokeel

lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
written = [line for line in lines if json.loads(line)["source"] == "model-written"]
parts = {"all": lines, "real": [x for x in lines if x not in written], "model-written": written}
with TemporaryDirectory() as folder:
    for name, part in parts.items():
        path = Path(folder, "part.jsonl")
        path.write_text("\n".join(part), encoding="utf-8")
        scores = ontokeel.evaluate(path, "flight-control")
        print(name, "entities", scores.entities.to_json(), "relations", scores.relations.to_json())
        print({relation: round(each.f1, 3) for relation, each in scores.by_relation.items()})
