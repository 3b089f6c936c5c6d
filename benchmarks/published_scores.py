"""Train and score on the public data sets: published_scores.py DATA WORK RUN... [--test]

A run is DATASET:PRESET:SEED, with :PART for each part to switch off, or :epochs=N.
Models are kept in WORK, so a run that is there already is only scored.
Without --test only dev scores are shown.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import ontokeel
from extractors.formats import read_records

DATASETS = {
    "maintie-5": ("maintie/{}.json", 1),
    "maintie-32": ("maintie/{}.json", 2),
    "conll04": ("conll04/{}.json", 1),
    "bdci": ("bdci-fault/{}.jsonl", 1),
}


def prepared(dataset: str, data: Path, work: Path) -> Path:
    """The splits as JSON lines, and an ontology made from the labels of the training split."""
    folder = work / dataset
    if not folder.exists():
        pattern, levels = DATASETS[dataset]
        folder.mkdir(parents=True)
        for split in ("train", "dev", "test"):
            records = [record for _, record in read_records(data / pattern.format(split))]
            for entity in (entity for record in records for entity in record["entities"]):
                entity["label"] = "/".join(entity["label"].split("/")[:levels])
            (folder / f"{split}.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
        ontokeel.new_ontology(folder / "ontology.ttl", folder / "train.jsonl")
    return folder


def trained(run: str, folder: Path) -> Path:
    _, preset, seed, *without = run.split(":")
    model = folder / "-".join([preset, seed, *without])
    if not (model / "usage.json").exists():
        options = {"domain": folder / "ontology.ttl", "out": model, "preset": preset, "seed": seed}
        options |= {split: folder / f"{split}.jsonl" for split in ("train", "dev")}
        pairs = [*options.items(), *(p.split("=") if "=" in p else ("without", p) for p in without)]
        command = [sys.executable, "-m", "ontokeel", "train", *(f"--{k}={v}" for k, v in pairs)]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status:
            sys.exit(f"{run}: training failed")
        (model / "usage.json").write_text(json.dumps({"peak_gb": round(usage.ru_maxrss / 1e6, 1)}))
    return model


def main(data: str, work: str, *runs: str) -> None:
    for run in (run for run in runs if run != "--test"):
        folder = prepared(run.split(":")[0], Path(data), Path(work))
        model = trained(run, folder)
        card, usage = (
            json.loads((model / name).read_bytes()) for name in ("card.json", "usage.json")
        )
        splits = {"dev": card["dev_scores"]}
        if "--test" in runs:
            test = ontokeel.evaluate(folder / "test.jsonl", folder / "ontology.ttl", model=model)
            splits["test"] = test.to_json()
        scores = (
            f"{name} {100 * each['entities']['f1']:.1f} / {100 * each['relations']['f1']:.1f}"
            for name, each in splits.items()
        )
        training = card["training"]
        print(
            run,
            *scores,
            f"{training['minutes']} min",
            f"{usage['peak_gb']} GB",
            sep=" | ",
            end=" | ",
        )
        print("dev in torch", training.get("dev_f1_in_torch", "alone"), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
