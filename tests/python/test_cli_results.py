"""How `redpoll run` decodes and shows a model's outputs."""

import json
import os
import pty
from pathlib import Path

import numpy as np
import pytest
from harness import metadata as meta
from harness import seeds
from harness.command import (
    BAD_INPUT,
    BAD_MODEL,
    BAD_USAGE,
    RUN_FAILURE,
    SYSTEM_FAILURE,
    answers,
    constants,
    identity,
    model,
    redpoll,
    refusal,
    renamed,
    save,
    with_notes,
)
from harness.model import Graph, Node, Quant, Tensor, constant, feed, options
from harness.programs import run_program
from numpy.testing import assert_array_equal
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_empty_folder")
SCORES = [[0.125, 0.5, 0.25]]
SHARED = Path(__file__).parents[3] / "shared"


def white_picture(name="in.png"):
    Image.new("RGB", (200, 100), "white").save(name)
    return name


def looking_at_a_picture(outputs, nodes=(), notes=(), files=None, size=(10, 20)):
    graph = Graph(list(nodes), [Tensor("uint8", (1, *size, 3))], list(outputs))
    picture_notes = meta.notes(units=[meta.scaling([0], [1])])
    return meta.annotated(graph, meta.describe([picture_notes], notes), files)


def test_classes_with_the_models_own_labels():
    scores = constant([[-96, 0, -64]], "int8", Quant(1 / 256, -128))
    path = looking_at_a_picture([scores], notes=[meta.notes(labels="l")], files={"l": "a\nb\nc"})
    words = "run", path, white_picture()
    assert redpoll(*words) == " 0.500  b\n 0.250  c\n 0.125  a\n"
    assert redpoll(*words, "--top=1") == redpoll(*words, "--threshold=0.3") == " 0.500  b\n"
    assert redpoll(*words, "--labels", save("l.txt", b"x\ny\nz")).startswith(" 0.500  y\n")
    assert redpoll(*words, "--raw").endswith("  -96 0 -64\n")


def test_without_labels_only_probabilities_are_classes():
    logits = constant(SCORES)
    softmax = Node("SOFTMAX", [logits], [Tensor()], options("Softmax", beta=1.0))
    path = looking_at_a_picture([logits, *softmax.outputs], [softmax])
    assert [each["kind"] for each in answers(path, white_picture())] == ["tensor", "classes"]
    printed, said = with_notes("run", path, "in.png")
    assert " 0.406  class 1\n" in printed
    assert "no names for its classes" in said


def test_each_row_of_a_batch_has_its_classes():
    results = answers(model(constants(constant([[1.0, np.nan], [3, 4]]))), "--top=1")[0]["results"]
    assert [(each["row"], each["class"], each["score"]) for each in results] == [
        (0, 0, 1),
        (1, 1, 4),
    ]


def labelled(text, name="my labels é.txt"):
    path = model(constants(constant(SCORES)))
    results = answers(path, "--labels", save(name, seeds.keep("class_files", text.encode())))[0][
        "results"
    ]
    return [each["label"] for each in sorted(results, key=lambda each: each["class"])]


@pytest.mark.parametrize(
    "text",
    [
        "tit\nblue jay\nmésange",
        "tit\r\nblue jay\r\nmésange\r\n\r\n",
        "tit\rblue jay\rmésange\r",
        "\ufefftit\nblue jay\nmésange\n",
        " tit \n\nblue jay\t\n\nmésange\n",
        "\ufeff0 tit\r\n1 blue jay\r\n2 mésange\r\n",
        "0:tit\n1: blue jay\n2:mésange",
        "  0\ttit\n  1\tblue jay\n  2\tmésange",
        "0,tit\n1,blue jay\n2,mésange",
        "1. tit\n2. blue jay\n3. mésange",
        "background\ntit\nblue jay\nmésange",
        '["tit", "blue jay", "m\\u00e9sange"]',
        "['tit', 'blue jay',\n 'mésange']",
        "{0: 'tit',\n 1: \"blue jay\",\n 2: 'mésange'}",
        '{"2": ["n3", "mésange"], "0": ["n1", "tit"], "1": ["n2", "blue jay"]}',
        '{"blue jay": 1, "mésange": 2, "tit": 0}',
        '{"hidden": 3, "id2label": {"0": "tit", "1": "blue jay", "2": "mésange"}}',
        '{"categories": [{"id": 1, "name": "tit"}, {"id": 2, "name": "blue jay"},\n'
        '{"id": 7, "name": "mésange"}]}',
        "path: ../birds # root\r\nnames:\r\n  0: tit\r\n  1: blue jay\r\n  2: mésange\r\n",
        "nc: 3\nnames: ['tit', 'blue jay', 'mésange']",
        "- tit\n- blue jay\n- mésange",
        'index,mid,display_name\n0,/m/1,tit\n1,/m/2,"blue jay"\n2,/m/3,mésange',
        "name;id\nmésange;2\ntit;0\nblue jay;1",
        'item { name: "/m/1" id: 1 display_name: "tit" } # a bird\n'
        "item {\n id: 2\n name: 'blue jay'\n"
        ' keypoints { id: 9 label: "beak" }\n}\nitem: { id: 3, name: "m\\303\\251sange" }',
    ],
)
def test_each_form_of_label_file(text):
    assert labelled(text) == ["tit", "blue jay", "mésange"]


@pytest.mark.parametrize(
    "text",
    [
        '"tit, great"\n"the ""jay"""\nname',
        '"tit, great","the ""jay""",name',
        'Label\n"tit, great"\n"the ""jay"""\nname\n',
        '/m/1,"tit, great"\n/m/2,"the ""jay"""\n/m/3,name',
        "\ufeffsep=;\r\nBirds;;\r\n;;\r\nID;Name;\r\n0;tit, great;\r\n"
        '1;"the ""jay""";\r\n2;name;\r\n;;\r\n',
        'Nr\tArt\n0\ttit, great\n1\t"the ""jay"""\n2\tname',
        'label,name\n0,"tit, great"\n1,"the ""jay"""\n2,name',
    ],
)
def test_each_form_of_table(text):
    assert labelled(text, "labels.csv") == ["tit, great", 'the "jay"', "name"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("l.json", '["a",\n"b" "c"]', "line 2 is not JSON"),
        ("l.json", '{"layers": [1, 2], "size": "big"}', "no list of names"),
        ("l.yaml", "names: [a, b\nx: y: z", "is not YAML"),
        ("l.yaml", "[" * 5000, "nested"),
        ("l.yaml", "names: {0: a, 1: b}", "2 names, but the model has 3"),
        ("l.yaml", "names: {0: a, 1: b, 9: c, 10: d}", "names class 10"),
        ("l.csv", "a,x\nb,y\nc,z", "which column"),
        ("l.csv", 'a\n"b\nc', "quote"),
        ("l.csv", "0,a\n1,b\n1,c", "class 1 twice"),
        ("l.pbtxt", 'item { id: 1 name: "a" }\nitem { id: 2 }', "item 2 lacks"),
        ("l.pbtxt", 'item { id: 1 name: "a" }\nitem { id: 2', "item 2 is not"),
    ],
)
def test_a_list_that_is_broken_or_ambiguous_is_refused(name, text, message):
    path, labels = (
        model(constants(constant(SCORES))),
        save(name, seeds.keep("class_files", text.encode())),
    )
    assert message in refusal(BAD_USAGE, "run", path, "--labels", labels)


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("0 a\n2 c", ["a", None, "c"]),
        ("b\nc", [None, "b", "c"]),
        ("5 euros\n10 euros\n20 euros", ["5 euros", "10 euros", "20 euros"]),
        ("0\n1\n2", ["0", "1", "2"]),
        ("0.5 l\n1.5 l\n2.5 l", ["0.5 l", "1.5 l", "2.5 l"]),
    ],
)
def test_labels_with_gaps_or_with_numbers_of_their_own(text, want):
    assert labelled(text) == want


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a\nb\nc\nd", "has 4 names, but the model has 3 classes"),
        (b"\n", "has no names"),
        ("a\nb\nc".encode("utf-16"), "not UTF-8"),
    ],
)
def test_labels_that_do_not_fit(data, message):
    assert message in refusal(
        BAD_USAGE, "run", model(constants(constant(SCORES))), "--labels", save("l", data)
    )


def detector(order, notes=(), **files):
    """A cat in the upper left and, less surely, a dog in the lower right."""
    anchors = constant([[0.25, 0.2, 0.3, 0.2], [0.75, 0.75, 0.5, 0.5]])
    inputs = [constant(np.zeros((1, 2, 4), "f4")), constant([[[0, 0.75], [0.25, 0]]]), anchors]
    attributes = {
        "max_detections": 3,
        "max_classes_per_detection": 1,
        "num_classes": 2,
        "nms_score_threshold": 0.1,
        "nms_iou_threshold": 0.5,
        **dict.fromkeys(["y_scale", "x_scale", "h_scale", "w_scale"], 1.0),
    }
    node = Node("TFLite_Detection_PostProcess", inputs, [Tensor() for _ in range(4)], attributes)
    return looking_at_a_picture(
        [node.outputs[i] for i in order], [node], notes, {"l": "dog\ncat", **files}
    )


NOTES_OF_TENSORFLOW_1 = [
    meta.notes("location", meta.boxes([1, 0, 3, 2], "boundaries")),
    meta.notes("category", labels="l"),
    meta.notes("score"),
    meta.notes("number of detections"),
]
CAT = " 1.  0.750  cat  from (20, 10) to (60, 40)\n"


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (2, 0, 3, 1)])
def test_the_operator_tells_a_detectors_outputs_apart(order):
    words = white_picture(), "--labels", save("l.txt", b"dog\ncat")
    assert redpoll("run", detector(order), *words) == CAT
    assert redpoll("run", detector(order, NOTES_OF_TENSORFLOW_1), "in.png") == CAT
    assert redpoll("run", "model.tflite", "in.png", "--threshold=0") == (
        CAT + " 2.  0.250  dog  from (100, 50) to (200, 100)\n"
    )


@pytest.mark.parametrize(
    ("box", "content"),
    [
        ([0.1, 0.1, 0.4, 0.3], meta.boxes([1, 0, 3, 2], "boundaries")),
        ([0.1, 0.1, 0.2, 0.3], meta.boxes([], "upper left")),
        ([4, 2.5, 4, 3], meta.boxes([0, 1, 2, 3], "centre", in_pixels=True)),
    ],
)
def test_metadata_tells_a_detectors_outputs_apart(box, content):
    outputs = [constant([[0.75, 0.625]]), constant([[box, box]]), constant([[1.0, 0.0]])]
    notes = [
        meta.notes("score", units=[meta.threshold(0.7)]),
        meta.notes("where", content),
        meta.notes("category", labels="l"),
    ]
    assert (
        redpoll("run", looking_at_a_picture(outputs, [], notes, {"l": "dog\ncat"}), white_picture())
        == CAT
    )


def painted(path):
    return (np.asarray(Image.open(path)) != 255).any(-1)


def test_boxes_are_drawn():
    redpoll("run", detector(range(4), NOTES_OF_TENSORFLOW_1), white_picture(), "--draw=out.png")
    rows, columns = np.nonzero(painted("out.png")[32:])
    assert (columns.min(), columns.max(), 32 + rows.max()) == (20, 59, 39)
    assert not painted("out.png")[35, 45]
    assert (np.asarray(Image.open("out.png")).max(-1) < 100).sum() > 30, "the name's ink"
    redpoll("run", "model.tflite", "in.png", "--draw=out.JPG")
    assert Image.open("out.JPG").format == "JPEG"


LEFT_QUARTER = np.tile(np.arange(20) < 5, (1, 10, 1))


@pytest.mark.parametrize(
    "mask",
    [
        LEFT_QUARTER.astype("i8"),
        LEFT_QUARTER[..., None].astype("f4") * 0.75,
        np.stack([~LEFT_QUARTER, LEFT_QUARTER], -1).astype("f4"),
        np.stack([~LEFT_QUARTER, LEFT_QUARTER], 1).astype("f4"),
    ],
)
def test_masks_are_counted_and_drawn(mask):
    words = white_picture(), "--draw=out.png", "--labels", save("l.txt", b"sky\ntree")
    assert (
        redpoll("run", looking_at_a_picture([constant(mask)]), *words)
        == " 75.0%  sky\n 25.0%  tree\n"
    )
    assert_array_equal(painted("out.png")[30:], np.tile(np.arange(200) < 50, (70, 1)))


def test_a_failed_run_leaves_existing_files_as_they_were():
    files = "--draw", save("out.png", b"precious"), "--output", save("out.npz", b"dear")
    path = looking_at_a_picture([constant(SCORES)])
    assert "neither boxes nor a mask" in refusal(BAD_USAGE, "run", path, white_picture(), *files)
    path = detector(range(4), NOTES_OF_TENSORFLOW_1)
    refusal(BAD_INPUT, "run", path, save("cut.png", b"\x89PNG"), *files)
    refusal(SYSTEM_FAILURE, "run", path, "in.png", *files, "--output-dir", "in.png")
    assert (Path("out.png").read_bytes(), Path("out.npz").read_bytes()) == (b"precious", b"dear")
    assert not [name for name in os.listdir() if name.startswith((".", "out.npz."))]
    redpoll("run", path, "in.png", *files)
    assert len(np.load("out.npz").files) == 4


def test_npz_output_has_the_outputs_names_unless_they_are_unsafe():
    redpoll("run", model(constants(constant([1, 2]), constant([b"x"]))), "--output=out.npz")
    assert {name: array.tolist() for name, array in np.load("out.npz").items()} == {
        "t0": [1, 2],
        "t1": [b"x"],
    }
    redpoll("run", renamed(constants(constant([1])), "../up"), "--output=out.npz")
    assert np.load("out.npz").files == ["0____up"]


def test_json_keeps_text_and_has_no_nan():
    text = '"\\\x1b[2J\n\u202e</script>é🐦'
    strings = constant([text.encode(), b"\xff\0x"])
    path = renamed(
        constants(strings, constant([np.nan, 0.1]), constant([2**62 + 1], "int64")), text
    )
    line = redpoll("run", path, "--json")
    assert line[:-1].isprintable()
    first, second, third = json.loads(line)["outputs"]
    assert (first["name"], first["values"]) == (text, [text, "\ufffd\0x"])
    assert (second["values"][0], np.float32(second["values"][1])) == (None, np.float32(0.1))
    assert third["values"] == [2**62 + 1]


def test_a_bad_file_in_a_folder_is_reported_and_the_rest_go_on():
    os.makedirs("in/inner")
    os.symlink("..", "in/loop")
    for name, data in {
        "c": np.int32([2]),
        "a é": np.int32([0]),
        "b": b"?",
        "b2": np.int32([7]),
        ".hidden": b"",
        "inner/c": np.int32([1]),
    }.items():
        save(f"in/{name}.npy", data)
    gather = Node(
        "GATHER", [constant([10, 20, 30]), feed([0])], [Tensor("int32")], options("Gather")
    )
    done = run_program(
        "redpoll", "run", model(gather), "in", "--json", "--output=all.npz", "--output-dir=out"
    )
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["file"], line["outputs"][0]["values"]) for line in lines] == [
        ("in/a é.npy", [10]),
        ("in/c.npy", [30]),
        ("in/inner/c.npy", [20]),
    ]
    assert done.returncode == RUN_FAILURE
    for message in "in/b.npy: ", "in/b2.npy: ", "in/loop: skipping", "2 of 5 files failed":
        assert message in done.stderr
    assert np.load("all.npz")["a é.npy/t2"].tolist() == [10]
    assert np.load("out/c.npy/0_t2.npy").tolist() == [30]


@pytest.mark.parametrize(
    "words", [["in/a/x.npy", "in/b/x.npy"], ["in/*/x.npy"], ["in/a", "in/b/*"]]
)
def test_several_files_and_patterns_keep_their_results_apart(words):
    for number, folder in enumerate(["in/a", "in/b"]):
        os.makedirs(folder)
        save(f"{folder}/x.npy", np.int32([number]))
    redpoll("run", model(identity("int32")), *words, "--output=out.npz")
    assert {name: array.tolist() for name, array in np.load("out.npz").items()} == {
        "a/x.npy/t0": [0],
        "b/x.npy/t0": [1],
    }


def test_results_stay_in_their_folder():
    os.mkdir("in"), save("x.npy", np.int32([1])), save("in/x.npy", np.int32([2]))
    redpoll("run", model(identity("int32")), "in/x.npy", "in/../x.npy", "--output-dir=out")
    assert sorted(map(str, Path().rglob("0_t0.npy"))) == [
        "out/._/x.npy/0_t0.npy",
        "out/x.npy/0_t0.npy",
    ]


def test_a_folder_is_drawn_into_a_folder_and_assumptions_are_named_once():
    os.mkdir("in")
    white_picture("in/a.png"), white_picture("in/b.jpg")
    printed, said = with_notes("run", detector(range(4)), "in/", "--draw=out")
    assert printed.splitlines()[::2] == ["in/a.png", "in/b.jpg"]
    assert said.count("no names") == 1
    assert sorted(os.listdir("out")) == ["a.png.png", "b.jpg.png"]


@pytest.mark.parametrize(("no_color", "has_colour"), [("", True), ("1", False)])
def test_colour_and_progress_on_a_terminal(no_color, has_colour):
    os.mkdir("in")
    save("in/a.npy", np.float32([1])), save("in/b.npy", np.float32([1]))
    reader, writer = pty.openpty()
    env = {"TERM": "xterm", "NO_COLOR": no_color}
    run_program(
        "redpoll", "run", model(identity("float32")), "in", env=env, stdout=writer, stderr=writer
    )
    os.write(writer, b"the end")
    shown = b""
    while not shown.endswith(b"the end"):
        shown += os.read(reader, 4096)
    os.close(writer), os.close(reader)
    assert b"] 1/2" in shown
    assert (b"\x1b[36m" in shown) == has_colour


@pytest.mark.skipif(not SHARED.exists(), reason="needs the shared models and media")
@pytest.mark.parametrize(
    ("name", "given", "label"),
    [
        ("core/mobilenet_v2_224_int8", SHARED / "media/cat.jpg", "Egyptian cat"),
        ("core/ssd_mobilenet_v1_300_uint8", SHARED / "media/coffee.jpg", "cup"),
        ("wide/yamnet_int8", SHARED / "media/speech_16k.wav", "Speech"),
    ],
)
def test_published_models_need_no_flags(name, given, label):
    assert answers(SHARED / f"models/{name}.tflite", given)[0]["results"][0]["label"] == label


@pytest.mark.skipif(not SHARED.exists(), reason="needs the shared models")
def test_a_sentence_gets_the_score_that_the_task_library_gives_it():
    path = SHARED / "models/wide/text_sentiment_wordvec_fp32.tflite"
    best, _ = answers(path, "What a waste of my time.")[0]["results"]
    assert (best["label"], best["score"]) == ("Negative", pytest.approx(0.81313, abs=1e-5))


@pytest.mark.parametrize(
    "text",
    [
        "???\ndog\ncat",
        "__background__\ndog\ncat",
        "1 dog\n2 cat",
        "0 background\n1 dog\n2 cat",
        "item {id: 2 name: 'cat'}",
    ],
)
def test_a_detectors_labels_are_held_to_its_classes(text):
    words = "run", detector(range(4)), white_picture(), "--labels"
    assert with_notes(*words, save("l.txt", text.encode()))[0] == CAT
    for wrong in (b"cat", b"bird\ndog\ncat"):
        assert "but the model has 2 classes" in refusal(BAD_USAGE, *words, save("l.txt", wrong))


def classifier(notes, **files):
    for text in files.values():
        seeds.keep("class_files", text.encode())
    scores = constant(np.float32([[0.2, 0.3, 0.1, 0.4]]))
    return looking_at_a_picture([scores], notes=[notes], files=files)


def by_class(path, key, *flags):
    results = answers(path, white_picture(), *flags)[0]["results"]
    return [each[key] for each in sorted(results, key=lambda each: each["class"])]


def test_packed_labels_keep_their_numbers_and_come_in_english():
    coins = ["1 cent", "2 cents", "3 pence", "4 bits"]
    assert by_class(classifier(meta.notes(labels="l"), l="\n".join(coins)), "label") == coins
    files = {"l": "0\n1\n2\n3", "fr": "w\nx\ny\nz", "en-GB": "a\nb\nc\nd"}
    path = classifier(meta.notes(labels="l", translations=["fr", "en-GB"]), **files)
    assert by_class(path, "label") == list("abcd")
    assert by_class(path, "label", "--locale=FR_ca") == list("wxyz")
    assert "it has fr, en-GB" in refusal(BAD_USAGE, "run", path, "in.png", "--locale=de")


@pytest.mark.parametrize(
    ("name", "transform"),
    [("identity", lambda x: x), ("log", np.log), ("logit", lambda x: np.log(x / (1 - x)))],
)
def test_scores_are_calibrated(name, transform):
    notes = meta.notes(units=[meta.calibration(name, 0.01)], labels="l", curves="c")
    path = classifier(notes, l="a\nb\nc\nd", c="0.9,2,1\r\n\r\n1,1,0,0.15\r\n1, -3, 0.5, 0.35\r\n")
    first, last = (
        0.9 / (1 + np.exp(-2 * transform(0.2) - 1)),
        1 / (1 + np.exp(3 * transform(0.4) - 0.5)),
    )
    assert by_class(path, "score") == pytest.approx([first, 0.01, 0.01, last], 1e-4)


@pytest.mark.parametrize("curves", ["1,2", "1,2,3,4,5", "1,x,3", "-1,2,3", "1,2,3\n" * 5])
def test_a_damaged_calibration_is_refused(curves):
    notes = meta.notes(units=[meta.calibration("log", 0.0)], labels="l", curves="c")
    assert "line" in refusal(
        BAD_MODEL, "run", classifier(notes, l="a\nb\nc\nd", c=curves), white_picture()
    )


def test_a_detectors_threshold_applies_after_calibration():
    score = meta.notes(
        "score", units=[meta.calibration("identity", 0.0), meta.threshold(0.6)], curves="c"
    )
    notes = [*NOTES_OF_TENSORFLOW_1[:2], score, NOTES_OF_TENSORFLOW_1[3]]
    path = detector((2, 0, 3, 1), notes, c="1,8,0\n1,0,0")
    assert (
        redpoll("run", path, white_picture()) == " 1.  0.881  dog  from (100, 50) to (200, 100)\n"
    )


def test_a_masks_logits_go_through_its_activation():
    logits = constant(np.float32([-1, 0.3, 0.3, 2]).reshape(1, 2, 2, 1))
    graph = Graph([], [Tensor("uint8", (1, 2, 2, 3))], [logits])
    path = meta.annotated(graph, meta.describe(is_sigmoid_mask=True))
    for flags, want in ([], 0.75), (["--threshold=0.6"], 0.25), (["--threshold=0"], 1):
        results = answers(path, white_picture(), *flags)[0]["results"]
        assert [each["share"] for each in results if each["class"] == 1] == [want]


def test_flags_that_would_mislead_are_refused():
    path = model(constants(constant(np.zeros((2, 3, 4), "f4"))))
    assert "--labels has no effect" in refusal(BAD_USAGE, "run", path, "--labels", save("l", b"a"))
    for flag in [
        "--top=1",
        "--threshold=0",
        "--mean=0",
        "--size=4x4",
        "--sample-rate=8000",
        "--locale=fr",
        "--kind=mask",
        "--output-range=0,1",
        "--timeline",
        "--vocabulary=l",
    ]:
        assert f"{flag.split('=')[0]} has no effect" in refusal(BAD_USAGE, "run", path, flag)
    assert "writes an .npz" in refusal(BAD_USAGE, "run", path, "--output", "a.png")
    assert not Path("a.png").exists()
