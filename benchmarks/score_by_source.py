"""Score a bundled model on real and on model-written text apart: score_by_source.py FILE DOMAIN"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import ontokeel


def pairs(record: dict, relation: str) -> set[tuple[int, ...]]:
    """By where their mentions end, so that a longer or shorter span is still the same."""
    links = (each for each in record["relations"] if each["label"] == relation)
    return {tuple(record["entities"][x[end]]["end"] for end in ("head", "tail")) for x in links}


def main(file: Path, domain: str) -> None:
    lines = file.read_text(encoding="utf-8").splitlines()
    written = [line for line in lines if json.loads(line)["source"] == "model-written"]
    parts = {"real": [x for x in lines if x not in written], "model-written": written}
    with TemporaryDirectory() as folder:
        for name, part in ({"all": lines} | (parts if written else {})).items():
            path = Path(folder, "part.jsonl")
            path.write_text("\n".join(part), encoding="utf-8")
            scores = ontokeel.evaluate(path, domain)
            print(name, {key: each for key, each in scores.to_json().items() if key[:3] != "by_"})
            print({relation: round(each.f1, 3) for relation, each in scores.by_relation.items()})

    bans = [pairs(json.loads(line), "mustNotPerform") for line in lines]
    if any(bans):
        duties = [pairs(record, "performs") for record in ontokeel.predict_file(file, domain)]
        turned = sum(len(ban & duty) for ban, duty in zip(bans, duties, strict=True))
        print(f"{turned} of {sum(map(len, bans))} prohibitions were given as performs.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
