"""Telling a file's form from its ending and its content."""

import re
from pathlib import Path

from extractors.formats import columns, yedda
from extractors.formats.records import LINE_BREAK, Record, json_items
from kg.errors import OntokeelError
from kg.text_files import read_text

_BY_ENDING = {".bio": "bio", ".iob": "bio", ".conll": "bio", ".bmes": "bmes"}
_JSON_ENDINGS = (".json", ".jsonl")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_STANDOFF = re.compile(r"\s*[TREAMN#*]\d*\t\S+ \S")


def form_of(path: Path) -> str:
    if path.is_dir():
        return "brat"
    text = read_text(path)
    if not text.strip() and not _is_pair(path):
        raise OntokeelError(f"{path}: it is empty.")
    is_json = path.suffix.lower() in _JSON_ENDINGS or _JSON.match(text)
    forms = _json_forms(path) if is_json else _text_forms(path, text)
    if len(forms) == 1:
        return forms.pop()
    doubt = f"could be {' or '.join(sorted(forms))}" if forms else "cannot be told"
    raise OntokeelError(f"{path}: its form of labelled text {doubt}. Name it with convert --from.")


def _text_forms(path: Path, text: str) -> set[str]:
    ending = path.suffix.lower()
    if ending in _BY_ENDING:
        return {_BY_ENDING[ending]}
    if ending == ".ann" and _STANDOFF.match(text):
        return {"brat"}
    lines = [line for line in LINE_BREAK.split(text) if line.strip()]
    signs = {
        "yedda": any(mark["label"] for mark in yedda.MARK.finditer(text)),
        "bio": 2 * sum(bool(columns.ROW.fullmatch(line)) for line in lines) > len(lines),
    }
    forms = {form for form, shows in signs.items() if shows}
    return {"brat"} if not forms and _is_pair(path) else forms


def _is_pair(path: Path) -> bool:
    pair = path.with_suffix(".txt"), path.with_suffix(".ann")
    return path in pair and all(map(Path.is_file, pair))


def _json_forms(path: Path) -> set[str]:
    items = [item for _, item in json_items(path) if isinstance(item, dict)]
    forms = {form for item in items for form in _signs(item)}
    # A list under a key that we do not know may well be labels, which must not pass for raw text.
    has_lists = any(isinstance(value, list) and value for item in items for value in item.values())
    is_ours = not has_lists or any("entities" in item for item in items)
    return forms or ({"jsonl"} if is_ours else set())


def _signs(item: Record) -> set[str]:
    firsts = [value[0] for value in item.values() if isinstance(value, list) and value]
    span_keys = {key for first in firsts if isinstance(first, dict) for key in first}
    is_task = isinstance(item.get("data"), dict) and "text" not in item
    signs = {
        "label-studio": is_task or "annotation_id" in item or {"start", "labels"} <= span_keys,
        "spert": "tokens" in item and "text" not in item,
        "spo-list": "spo_list" in item,
        "doccano": "start_offset" in span_keys or _has_doccano_triples(item),
        "jsonl": {"text", "entities"} <= item.keys() and {"start", "label"} <= span_keys,
    }
    return {form for form, shows in signs.items() if shows}


def _has_doccano_triples(item: Record) -> bool:
    spans = item.get("label", item.get("labels"))
    return isinstance(spans, list) and any(isinstance(span, list) for span in spans)
