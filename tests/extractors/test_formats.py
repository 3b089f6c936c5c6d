import json
from itertools import accumulate, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.formats import FORMS, read_records
from ontokeel import OntokeelError, convert


def span(start, end, label="Equipment", **more):
    return {"start": start, "end": end, "label": label, **more}


def link(head, tail, label="control", **more):
    return {"head": head, "tail": tail, "label": label, **more}


def record(text, entities=(), relations=(), **more):
    return {"text": text, "entities": list(entities), "relations": list(relations), **more}


def region(name, start, end, quote):
    value = {"start": start, "end": end, "text": quote, "labels": ["Part"]}
    return {"id": name, "type": "labels", "value": value}


def arrow(**changes):
    return {"type": "relation", "from_id": "a", "to_id": "b", "labels": ["feeds"]} | changes


def task(text, *results):
    return {"data": {"text": text}, "annotations": [{"result": list(results)}]}


ELAC = record(
    "The ELAC controls the elevators.", [span(4, 8, "Computer"), span(22, 31)], [link(0, 1)]
)
PUMP, TANK = region("a", 0, 4, "pump"), region("b", 5, 9, "tank")


def save(path, content):
    """Text as it is, records as JSON lines, and a list as a JSON array."""
    if isinstance(content, tuple):
        content = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in content)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return path


def read(path, form=None):
    return [each for _, each in read_records(path, form)]


def meaning(each):
    spans = [(s["start"], s["end"], s["label"]) for s in each["entities"]]
    links = [(spans[r["head"]], r["label"], spans[r["tail"]]) for r in each["relations"]]
    return each["text"], sorted(spans), sorted(links)


def quotes(each):
    return [each["text"][s["start"] : s["end"]] for s in each["entities"]]


def lost(conversion):
    return {loss.what: loss.count for loss in conversion.losses}


@st.composite
def records(draw, gaps, nested=True, related=True):
    words = draw(st.lists(st.text('aZ9é泵阀🔧𠀀#*\\"', min_size=1), min_size=2, max_size=7))
    words[0] += "word"
    pieces = [word + draw(st.sampled_from(gaps)) for word in words[:-1]] + words[-1:]
    starts = list(accumulate(map(len, pieces), initial=0))
    cuts = sorted(draw(st.sets(st.integers(0, len(words)), min_size=2)))
    ranges = set(pairwise(cuts))
    ranges |= {(cuts[0], cuts[-1])} if nested else set()
    labels = st.sampled_from(["Part", "部件", "A/B-c"])
    spans = [
        span(starts[first], starts[last - 1] + len(words[last - 1]), draw(labels))
        for first, last in sorted(ranges)
    ]
    heads = range(len(spans)) if related else ()
    links = [link(head, draw(st.integers(0, len(spans) - 1)), draw(labels)) for head in heads]
    return record("".join(pieces), spans, links)


ANY_GAP = ["", " ", "\t", "\n", "\r\n", "\u2028"]
HELD = {
    **dict.fromkeys(["jsonl", "label-studio", "brat", "doccano", "spo-list"], records(ANY_GAP)),
    **dict.fromkeys(["bio", "bmes"], records([" "], nested=False, related=False)),
    "spert": records([" "]),
    "yedda": records(["", " ", "\t"], related=False),
}


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=25)
@given(drawn=st.data())
def test_what_a_form_can_hold_comes_back_unchanged(form, tmp_path_factory, drawn):
    texts = drawn.draw(st.lists(HELD[form], min_size=1, max_size=3))
    folder = tmp_path_factory.mktemp("trip")
    assert not convert(save(folder / "in.jsonl", tuple(texts)), folder / "out", form).losses
    assert list(map(meaning, read(folder / "out"))) == list(map(meaning, texts))


@pytest.mark.parametrize("form", ["label-studio", "doccano", "spo_list", "spert"])
def test_json_forms_keep_the_id_and_the_context(form, tmp_path):
    details = {"id": "s1", "role": "cause", "case": "c7", "scenario": "cruise"}
    convert(save(tmp_path / "in.jsonl", (ELAC | details,)), tmp_path / "out", form)
    assert details.items() <= read(tmp_path / "out")[0].items()


@pytest.mark.parametrize(
    ("name", "form", "counts"),
    [
        ("annotation-exports/label-studio/relations.json", "label-studio", (100, 239, 153)),
        ("annotation-exports/label-studio/ner.conll", "bio", (100, 172, 0)),
        ("annotation-exports/brat/news", "brat", (5, 78, 5)),
        ("annotation-exports/brat/bionlp-rel", "brat", (3, 111, 31)),
        ("annotation-exports/doccano/import-example.jsonl", "doccano", (1, 4, 3)),
        ("annotation-exports/doccano/admin-first10.jsonl", "doccano", (10, 439, 276)),
        ("annotation-exports/yedda/UserB.ann", "yedda", (100, 348, 0)),
        ("annotation-exports/yedda/resume-first100.char.bmes", "bmes", (100, 369, 0)),
        ("maintie/dev.json", "spert", (108, 334, 226)),
        ("conll04/test.json", "spert", (288, 1079, 422)),
        ("bdci-fault/dev.jsonl", "spo-list", (149, 1105, 602)),
    ],
)
def test_real_files_are_read_whole_and_written_back(name, form, counts, data, tmp_path):
    done = convert(data / name, tmp_path / "out", form)
    assert (done.source_form, (done.texts, done.entities, done.relations)) == (form, counts)
    assert list(map(meaning, read(tmp_path / "out"))) == list(map(meaning, read(data / name)))


@pytest.mark.parametrize(
    ("text", "start"), [("🔧 pump", 2), ("🔧 pump", 3), ("a\r\npump", 3), ("🔧\r\n\r\npump", 4)]
)
def test_label_studio_offsets_are_counted_as_their_quotes_show(text, start, tmp_path):
    export = save(tmp_path / "x.json", [task(text, region("a", start, start + 4, "pump"))])
    assert quotes(read(export)[0]) == ["pump"]


def test_a_label_studio_quote_may_spell_out_its_line_break(tmp_path):
    export = save(tmp_path / "x.json", [task("fuel\npump", region("a", 0, 9, "fuel\\npump"))])
    assert quotes(read(export)[0]) == ["fuel\npump"]


@pytest.mark.parametrize(
    ("direction", "ends"), [("right", [(0, 1)]), ("left", [(1, 0)]), ("bi", [(0, 1), (1, 0)])]
)
def test_a_label_studio_relation_follows_its_arrow(direction, ends, tmp_path):
    export = save(tmp_path / "x.json", [task("pump tank", arrow(direction=direction), PUMP, TANK)])
    assert [(r["head"], r["tail"]) for r in read(export)[0]["relations"]] == ends


def test_of_a_tasks_annotations_the_ground_truth_is_read_and_the_rest_are_counted(tmp_path):
    data = {"data": {"sentence": "pump tank"}}
    tasks = [
        data | {"annotations": [{"result": [PUMP], "ground_truth": True}, {"result": [TANK]}]},
        data | {"annotations": [{"result": [], "was_cancelled": True}]},
        data | {"annotations": [], "predictions": [{"result": [TANK]}]},
    ]
    done = convert(save(tmp_path / "x.json", tasks), tmp_path / "out", "jsonl")
    assert list(map(quotes, read(tmp_path / "out"))) == [["pump"]]
    assert lost(done) == {
        "further annotations of a task": 1,
        "tasks that are cancelled or not labelled yet": 2,
    }


def test_predictions_go_out_as_pre_annotations_even_where_they_are_empty(tmp_path):
    spans = [span(0, 4, confidence=0.9), span(5, 9, confidence=0.6)]
    texts = record("pump tank", spans, [link(0, 1, confidence=0.3)]), record("Nothing.")
    convert(save(tmp_path / "in.jsonl", texts), tmp_path / "out", "label-studio")
    tasks = json.loads((tmp_path / "out").read_bytes())
    assert [list(each) for each in tasks] == [["data", "predictions"]] * 2
    assert [each["predictions"][0]["score"] for each in tasks] == [0.6, 0]
    assert read(tmp_path / "out") == list(texts)


@pytest.mark.parametrize("arguments", [["flight-control"], ["x.jsonl", "--domain=flight-control"]])
def test_the_labelling_config_offers_the_ontologys_labels(arguments, project, schema):
    assert project.run("convert", *arguments, "ls.xml", "--to", "label-studio-config").code == 0
    view = ElementTree.parse(project.folder / "ls.xml")
    assert [label.get("value") for label in view.iter("Label")] == list(schema.classes)
    assert [label.get("value") for label in view.iter("Relation")] == list(schema.relations)


def test_doccano_offsets_count_utf16_units(tmp_path):
    export = save(tmp_path / "x.jsonl", ({"text": "🔧 pump", "label": [[3, 7, "Part"]]},))
    assert quotes(read(export)[0]) == ["pump"]


def test_brat_counts_what_we_do_not_model_and_survives_new_line_ends(tmp_path):
    save(tmp_path / "a.txt", "left and right\r\npump")
    lines = "T1\tPart 0 4;15 19\tleft pump", "T2\tPart 15 19\tpump", "R1\tis Arg1:T1 Arg2:T2"
    save(tmp_path / "a.ann", "\r\n".join([*lines, "E1\tFail:T2", "A1\tNegated E1"]))
    done = convert(tmp_path / "a.ann", tmp_path / "out", "jsonl")
    assert quotes(read(tmp_path / "out")[0]) == ["pump"]
    assert list(lost(done).values()) == [1, 1, 1, 1]


@pytest.mark.parametrize(
    "tags", ["B-X I-X B-X O", "I-X I-X B-X O", "B-X E-X S-X O", "B-X L-X U-X O"]
)
def test_every_tagging_scheme_is_read(tags, tmp_path):
    rows = zip(["fuel", "  pump", "tank", "O"], tags.split(), strict=True)
    columns = save(tmp_path / "x.txt", "".join(f"{word}\tNN\t{tag}\r\n" for word, tag in rows))
    assert quotes(read(columns)[0]) == ["fuel pump", "tank"]


def test_chinese_goes_into_columns_by_character(tmp_path):
    source = save(tmp_path / "in.jsonl", (record("2号液压泵", [span(2, 5, "部件")]),))
    convert(source, tmp_path / "out", "bmes")
    assert (tmp_path / "out").read_text("utf-8") == "2 O\n号 O\n液 B-部件\n压 M-部件\n泵 E-部件\n\n"


def test_offsets_may_have_a_decimal_point(tmp_path):
    source = save(tmp_path / "in.jsonl", (record("pump", [span(0.0, 4.0)]),))
    assert quotes(read(source)[0]) == ["pump"]


def test_levels_shorten_path_labels(tmp_path):
    source = save(tmp_path / "in.jsonl", (record("pump", [span(0, 4, "Object/Driving/Pump")]),))
    convert(source, tmp_path / "out", "jsonl", levels=2)
    assert read(tmp_path / "out")[0]["entities"] == [span(0, 4, "Object/Driving")]


@pytest.mark.parametrize(
    ("form", "losses"),
    [
        (
            "bio",
            {"relations": 1, "spans off token borders": 1, "nested or overlapping spans": 1},
        ),
        ("spert", {"spans off token borders": 1, "relations of spans off token borders": 1}),
        ("yedda", {"relations": 1, "spans that cross another": 1}),
        ("spo-list", {"entities in no relation": 1}),
    ],
)
def test_what_a_form_cannot_hold_is_counted(form, losses, tmp_path):
    text = record("left fuel pumps", [span(0, 9), span(5, 15), span(0, 3)], [link(0, 2)])
    assert lost(convert(save(tmp_path / "in.jsonl", (text,)), tmp_path / "out", form)) == losses


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.jsonl", (ELAC, record("pump", [span(0, 5)])), r"x.jsonl:2: the span 0-5 .* outside"),
        ("x.jsonl", (record("pump", [span(0, 4)], [link(0, -1)]),), ":1: a relation points at"),
        ("x.jsonl", (record("pump", [span(0.5, 4)]),), ":1: .* whole numbers"),
        ("x.jsonl", '{"text": "a"}\n\n{"text": "b"\n{"text": "c"}', ":3: this is not whole JSON"),
        ("x.jsonl", (ELAC, {"text": "a", "spo_list": []}), "could be jsonl or spo-list.*--from"),
        ("x.jsonl", ({"text": "pump", "spans": [span(0, 4)]},), "cannot be told.*--from"),
        ("x.jsonl", "\n", "it is empty"),
        ("x.json", [{"text": "pump", "label": [PUMP["value"]]}], "task 1: .*JSON-MIN"),
        ("x.json", [task("pump tank", PUMP, arrow())], "task 1: a relation points at the span b"),
        ("x.json", [task("pump tank", PUMP, TANK, arrow(labels=[]))], "a to b has no label"),
        ("x.json", [task("pump", PUMP), task("a pump", PUMP)], 'task 2: .* quotes "pump"'),
        ("x.json", [{"tokens": ["a"], "entities": [span(0, 2, type="X")]}], "record 1: .* outside"),
        ("x.json", [{"tokens": ["a"], "entities": [{}]}], "record 1: a SpERT record needs"),
        ("x.ann", "T1\tPart 0 4\tpump\nT2\tPart 5 9\tpipe", 'x.ann:2: .* quotes "pipe"'),
        ("x.ann", "T1\tPart 0 4\tpump\nR1\tis Arg1:T1 Arg2:T9", "x.ann:2: .* the span T9"),
        ("x.ann", "[@pump#Part*]\n[@tank#Part]", "x.ann:2: a mark is not both opened and closed"),
        ("x.bio", "pump B-Part\ntank\n", "x.bio:2: the line needs a token"),
    ],
)
def test_bad_input_is_named_by_its_place(name, content, message, tmp_path):
    save(tmp_path / "x.txt", "pump tank")
    with pytest.raises(OntokeelError, match=message):
        read(save(tmp_path / name, content))


def test_the_command_exits_1_and_names_what_was_not_kept(project):
    save(project.folder / "in.jsonl", (ELAC,))
    assert project.run("convert", "in.jsonl", "out", "--to", "brat").code == 0
    done = project.run("convert", "in.jsonl", "out.bio", "--to", "bio", "--format", "json")
    assert (done.code, done.json["texts"]) == (1, 1)
    assert "relations (1, the first at in.jsonl:1)" in done.err


def test_an_unknown_label_leaves_the_earlier_output(project):
    save(project.folder / "in.jsonl", (ELAC, record("ELAC", [span(0, 4, "Computr")])))
    out = save(project.folder / "out", "earlier")
    done = project.run("convert", "in.jsonl", "out", "--to=doccano", "--domain=flight-control")
    assert (done.code, out.read_text()) == (2, "earlier")
    assert "in.jsonl:2" in done.err and "Did you mean Computer?" in done.err


@pytest.mark.parametrize(
    ("out", "form", "message"),
    [
        (".", "brat", "not empty"),
        ("in.jsonl", "bio", "would replace the input"),
        ("missing/out", "bio", "cannot be written"),
        ("out", "docano", "Did you mean doccano"),
    ],
)
def test_output_that_cannot_be_made_changes_nothing(out, form, message, tmp_path):
    source = save(tmp_path / "in.jsonl", (ELAC,))
    with pytest.raises(OntokeelError, match=message):
        convert(source, tmp_path / out, form)
    assert (list(tmp_path.iterdir()), read(source)) == ([source], [ELAC])


def test_a_form_without_modalities_says_that_it_drops_them(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        json.dumps(record("Open it.", [span(0, 4, modality="forbidden")]))
    )
    conversion = convert(tmp_path / "a.jsonl", tmp_path / "b.json", "label-studio")
    assert [(each.what, each.count) for each in conversion.losses] == [("the modality of acts", 1)]
