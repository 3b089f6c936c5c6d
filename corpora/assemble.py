"""Put a domain's corpus together: python corpora/assemble.py DOMAIN DATA OUT

Labels on public text are kept as offsets. This fills in their text from the folder DATA, and
writes train.jsonl and dev.jsonl into the folder OUT.
"""

import json
import sys
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import pypdfium2


def assemble(domain: str, data: Path, out: Path) -> None:
    splits: dict[str, list[str]] = {"train": [], "dev": []}
    for path in sorted((Path(__file__).parent / domain).glob("*/*.jsonl")):
        for line in path.read_text(encoding="utf-8").splitlines():
            record = json.loads(line)
            if "file" in record:
                record["text"] = _public_text(record, data)
            split = "dev" if path.stem == "dev" else "train"
            splits[split].append(json.dumps(record, ensure_ascii=False) + "\n")
    out.mkdir(parents=True, exist_ok=True)
    for split, lines in splits.items():
        (out / f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")


def _public_text(record: dict[str, Any], data: Path) -> str:
    path = data / record["file"]
    if not path.is_file():
        sys.exit(f"{path}: no such file. corpora/README.md says where the public text comes from.")
    passage = _source(path, record.get("page"))[record["start"] : record["end"]]
    # pdfium marks a hyphen at a line's end with U+FFFE.
    text = " ".join(passage.replace("\ufffe", "").split())
    if zlib.crc32(text.encode()) != record["crc"]:
        sys.exit(f"{path}: this is not the version that {record['id']} was labelled on.")
    return text


@cache
def _source(path: Path, page: int | None) -> str:
    if page is None:
        # The narratives come in several encodings, so their offsets count bytes.
        return path.read_bytes().decode("latin-1" if path.suffix == ".csv" else "utf-8")
    return str(_pdf(path)[page - 1].get_textpage().get_text_range())


_pdf = cache(pypdfium2.PdfDocument)

if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    assemble(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
