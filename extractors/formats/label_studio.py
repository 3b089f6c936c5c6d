"""Label Studio's JSON tasks, and the labelling config that goes with them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from extractors.formats.offsets import as_quoted
from extractors.formats.records import (
    Losses,
    Placed,
    Record,
    RecordError,
    check_span,
    checked,
    details_of,
    entities_of,
    entity,
    index_of,
    json_array,
    json_items,
    labelled,
    reading,
    relation,
    relations_of,
    words_of,
)
from kg.schema import Schema

_TEXT, _LABELS = "text", "label"
"""The names of the config's tags, which every region repeats."""
_STEPS = {"right": (1,), "left": (-1,), "bi": (1, -1)}
"""For each direction of an arrow, whether its ends are read forwards, backwards or both."""
_NEEDS = (
    'a Label Studio task needs "data" with a text, and "annotations" whose "result" has regions '
    "with start, end and labels, and relations with from_id, to_id, direction and labels."
)


def read(path: Path, losses: Losses) -> Iterator[Placed]:
    """Predictions are read only from a file that nobody has labelled yet."""
    tasks = list(json_items(path, "task"))
    is_labelled = any(isinstance(task, dict) and task.get("annotations") for _, task in tasks)
    for place, task in tasks:
        with reading(place, _NEEDS):
            text = _text_of(task)
            answers = task.get("annotations" if is_labelled else "predictions") or ()
            answers = [answer for answer in answers if not answer.get("was_cancelled")]
            if not answers:
                losses.add(place, "tasks that are cancelled or not labelled yet")
                continue
            losses.add(place, "further annotations of a task", len(answers) - 1)
            results = max(reversed(answers), key=_rank)["result"]
            for kind in {result["type"] for result in results} - {"labels", "relation"}:
                losses.add(place, f"tasks with results of the type {kind}")
            record = checked(_parse(text, results, scored=not is_labelled))
        yield place, details_of(task) | details_of(task["data"]) | record


def write(records: Sequence[Placed], losses: Losses) -> str:
    is_predicted = any(_confidences(entities_of(record)) for _, record in records)
    return json_array(_task(record, is_predicted) for _, record in records)


def labelling_config(schema: Schema) -> str:
    view = Element("View")
    labels = SubElement(view, "Labels", name=_LABELS, toName=_TEXT)
    labels.extend([Element("Label", value=name) for name in schema.classes])
    SubElement(view, "Text", name=_TEXT, value="$text")
    if schema.relations:
        relations = SubElement(view, "Relations")
        relations.extend([Element("Relation", value=name) for name in schema.relations])
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def _text_of(task: Record) -> str:
    if not isinstance(task.get("data"), dict):
        raise RecordError(
            'the task has no "data", as in Label Studio\'s JSON-MIN export, '
            "which drops the relations. Export the project as JSON."
        )
    data = task["data"]
    others = [key for key in data if isinstance(data[key], str) and key not in details_of(data)]
    if "text" not in data and len(others) != 1:
        raise RecordError('it is not clear which field of "data" was labelled. Name it "text".')
    text: str = data["text" if "text" in data else others[0]]
    return text


def _rank(answer: Record) -> tuple[bool, str]:
    return bool(answer.get("ground_truth")), answer.get("updated_at") or ""


def _parse(text: str, results: Sequence[Record], scored: bool) -> Record:
    regions = [result for result in results if result["type"] == "labels"]
    entities: list[Record] = []
    indexes: dict[str | None, int] = {}
    for region, span in zip(regions, _spans(text, regions), strict=True):
        indexes.setdefault(region.get("id"), len(entities))
        labels = _labels(region["value"], f"the span {words_of(text, span)!r}")
        entities += [span | {"label": label} | _confidence(region, scored) for label in labels]
    relations = [
        link | _confidence(arrow, scored)
        for arrow in results
        if arrow["type"] == "relation"
        for link in _links(arrow, indexes)
    ]
    return labelled(text, entities, relations)


def _spans(text: str, regions: Sequence[Record]) -> list[Record]:
    """Versions differ in whether they count code points or UTF-16 units, so the quotes decide."""
    values = [region["value"] for region in regions]
    # Label Studio spells out the line breaks in a quote.
    quotes = [
        quote.replace("\\n", "\n") if quote and quote not in text else quote
        for quote in (value.get("text") for value in values)
    ]
    spans = as_quoted(text, [entity(value["start"], value["end"], "") for value in values], quotes)
    for span, quote in zip(spans, quotes, strict=True):
        check_span(text, span, quote)
    return spans


def _links(arrow: Record, indexes: dict[str | None, int]) -> Iterator[Record]:
    ends = index_of(indexes, arrow["from_id"]), index_of(indexes, arrow["to_id"])
    for label in _labels(arrow, f"the relation from {arrow['from_id']} to {arrow['to_id']}"):
        for step in _STEPS[arrow.get("direction", "right")]:
            head, tail = ends[::step]
            yield relation(head, tail, label)


def _labels(owner: Record, name: str) -> list[str]:
    labels = owner.get("labels")
    if not labels or not isinstance(labels, list):
        raise RecordError(f"{name} has no label. Choose one in Label Studio, and export again.")
    return labels


def _confidence(result: Record, scored: bool) -> Record:
    """A region that a person has accepted keeps its score, which then means nothing."""
    return {"confidence": result["score"]} if scored and result.get("score") is not None else {}


def _confidences(labels: Sequence[Record]) -> list[float]:
    return [each["confidence"] for each in labels if "confidence" in each]


def _task(record: Record, is_predicted: bool) -> Record:
    task = {"data": details_of(record) | {"text": record["text"]}}
    if "entities" not in record:
        return task
    entities, relations = entities_of(record), relations_of(record)
    result = [_region(record["text"], span, index) for index, span in enumerate(entities)]
    result += map(_arrow, relations)
    # As an annotation, a text in which a model found nothing would count as done.
    if _confidences(entities) or (is_predicted and not entities):
        score = fmean(_confidences(entities + relations) or [0])
        prediction = {"model_version": "ontokeel", "score": round(score, 4), "result": result}
        return task | {"predictions": [prediction]}
    return task | {"annotations": [{"result": result}]}


def _region(text: str, span: Record, index: int) -> Record:
    value = {"start": span["start"], "end": span["end"], "text": words_of(text, span)}
    return {
        "id": f"e{index}",
        "type": "labels",
        "from_name": _LABELS,
        "to_name": _TEXT,
        "value": value | {"labels": [span["label"]]},
    } | _score(span)


def _arrow(link: Record) -> Record:
    return {
        "type": "relation",
        "from_id": f"e{link['head']}",
        "to_id": f"e{link['tail']}",
        "direction": "right",
        "labels": [link["label"]],
    } | _score(link)


def _score(label: Record) -> Record:
    return {"score": label["confidence"]} if "confidence" in label else {}
