"""Each kind of task on real or trained models: in Python, in the command, and in C."""

import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from harness import samples, seeds
from harness.command import (
    BAD_MODEL,
    BAD_USAGE,
    UNSUPPORTED_MODEL,
    answers,
    refusal,
    save,
    with_notes,
)
from harness.installed import shell
from harness.native import BUILD
from harness.programs import DEMO_DIGITS, DEMO_MODEL, run_program
from harness.samples import SHARED, needs_shared, photo
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

pytestmark = [
    pytest.mark.usefixtures("in_empty_folder"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]
YOLO, FACES = SHARED / "tasks/yolov8n_int8.tflite", SHARED / "tasks/face_landmarker.task"


def saved(pixels, name="in.ppm"):
    Image.fromarray(pixels).save(name)
    return name


def digits():
    rows = np.loadtxt(DEMO_DIGITS, dtype=int)
    return rows[:, 0], (rows[:, 1:].reshape(-1, 8, 8) * 255 // 16).astype("u1")


def distance(points, want):
    return np.linalg.norm((np.asarray(points) - want)[..., :2], axis=-1).mean(-1)


def moving(pixels, count):
    image = Image.fromarray(pixels)
    return np.stack([image.rotate(i, Image.BILINEAR, translate=(2 * i, i)) for i in range(count)])


def test_classes_of_pictures(redpoll):
    truth, pictures = digits()
    reader = redpoll.task(DEMO_MODEL, labels=list("0123456789"), top=1)
    assert (
        np.mean(
            [
                reader(each)[0].label == str(label)
                for label, each in zip(truth, pictures, strict=True)
            ]
        )
        > 0.95
    )


@needs_shared
def test_classes_of_sound_and_text(redpoll):
    speech, yamnet = SHARED / "media/speech_16k.wav", SHARED / "models/wide/yamnet_int8.tflite"
    listener = redpoll.task(yamnet)
    best, windows = listener(speech)[0], list(listener.stream(speech))
    assert best.label == "Speech"
    assert [each.time for each in windows] == pytest.approx([0, 0.975, 1.95, 2.925])
    assert best.score == pytest.approx(np.mean([each[0].score for each in windows]))
    assert best.score == pytest.approx(answers(yamnet, speech)[0]["results"][0]["score"], abs=1e-6)
    best = redpoll.task(SHARED / "models/wide/text_sentiment_wordvec_fp32.tflite")(
        "What a waste of my time."
    )[0]
    assert (best.label, best.score) == ("Negative", pytest.approx(0.81313, abs=1e-5))


@pytest.mark.parametrize(
    ("name", "picture", "label", "inside"),
    [
        ("face_detection_short_range", "face", "face", (185, 190)),
        ("face_detection_full_range_sparse", "face", "face", (185, 190)),
        ("palm_detection_lite", "hand", "palm", (160, 150)),
    ],
)
def test_boxes_from_anchors(redpoll, name, picture, label, inside):
    path = save("model.tflite", samples.mediapipe_model(name))
    best = redpoll.task(path)(photo(picture))[0]
    assert best.label == label
    assert np.reshape(best.box, (2, 2)).mean(0) == pytest.approx(inside, abs=25)
    assert best.points[:, :2].mean(0) == pytest.approx(inside, abs=35)
    assert answers(path, saved(photo(picture)))[0]["results"][0]["box"] == pytest.approx(
        best.box, abs=1e-3
    )


@needs_shared
def test_boxes_of_yolo_and_ssd(redpoll):
    found = redpoll.task(YOLO, threshold=0.5)(photo("street"))
    assert [each.label for each in found] == ["bus", "person", "person", "person"]
    shown = answers(YOLO, saved(photo("street")), "--threshold=0.5")[0]["results"]
    assert_allclose([each["box"] for each in shown], [each.box for each in found], atol=1e-2)
    best = redpoll.task(SHARED / "models/core/ssd_mobilenet_v1_300_uint8.tflite")(
        SHARED / "media/coffee.jpg"
    )[0]
    assert (best.label, best.box) == ("cup", pytest.approx((169, 13, 426, 328), abs=12))
    done = shell(
        [
            sys.executable,
            SHARED / "tools/tasks.py",
            BUILD / "redpoll",
            SHARED / "tasks/expected.jsonl",
            SHARED / "tasks",
            SHARED / "media",
        ],
        ".",
    )
    assert "0 failed" in done


def test_masks(redpoll):
    answer = redpoll.task(samples.mediapipe_model("selfie_segmentation"), confidences=True)(
        photo("face"), draw=True
    )
    assert (answer.mask[128, 118], answer.mask[20, 10]) == (1, 0)
    assert_array_equal(answer.mask, answer.confidences[..., 0] >= 0.5)
    assert {each.class_index: each.score for each in answer}[1] == pytest.approx(answer.mask.mean())
    changed = (answer.picture != photo("face")).any(-1)
    assert (changed[200, 185], changed[100, 10]) == (True, False)


@pytest.mark.parametrize(
    ("subject", "picture", "count"),
    # In a video, the pose model feeds the smallest difference back, and soon parts from any twin.
    [
        pytest.param("face", "face", 8, marks=needs_shared),
        ("hand", "hand", 8),
        ("pose", "street", 2),
    ],
)
def test_landmarks_are_mediapipes(redpoll, subject, picture, count):
    path = FACES if subject == "face" else save("in.task", samples.bundle(subject))
    frames = moving(photo(picture), count)
    script = Path(__file__).parent / "harness/mediapipe_points.py"
    printed = shell(
        [sys.executable, "-P", script, subject, path, save("frames.npy", frames)],
        ".",
        {"PYTHONPATH": str(samples.FOLDER / "reference")},
    )
    want = np.array([json.loads(line) for line in printed.splitlines()])
    task = redpoll.task(path, top=1)
    got = np.array([answer[0].points for answer in task.stream(frames, frame_rate=25)])
    assert distance(got, want).max() < 1.5
    assert np.abs(got - want)[..., 2].mean() < 1.5
    assert (
        distance(answers(path, saved(frames[0]), "--top=1")[0]["results"][0]["points"], got[0])
        < 0.01
    )


@needs_shared
def test_blendshapes_are_mediapipes(redpoll):
    want = json.loads((SHARED / "tasks/expected.jsonl").read_text().splitlines()[-1])
    picture = SHARED / "media" / want["picture"]
    assert redpoll.task(FACES)(picture)[0].blendshapes == pytest.approx(
        want["blendshapes"], abs=0.01
    )
    assert redpoll.task(FACES, blendshapes=False)(picture)[0].blendshapes is None


@needs_shared
def test_movenet_agrees_with_blazepose(redpoll):
    person = np.ascontiguousarray(photo("street")[370:920, 30:235])
    (blaze,) = redpoll.task(samples.bundle("pose"))(person)
    (moved,) = redpoll.task(SHARED / "models/wide/movenet_lightning_192_int8.tflite")(person)
    nose_shoulders_and_knees = [0, 5, 6, 13, 14], [0, 11, 12, 25, 26]
    assert (
        distance(
            moved.points[nose_shoulders_and_knees[0]], blaze.points[nose_shoulders_and_knees[1]]
        )
        < 20
    )


def test_subjects_are_found_again_and_only_once(redpoll):
    face, blank = photo("face")[60:340, 60:310], np.zeros((280, 250, 3), "u1")
    frames = [
        np.hstack(pair)
        for pair in [(face, blank), (face, face), (blank, face), (blank, blank), (face, blank)]
    ]
    found = redpoll.task(samples.bundle("face"), top=3).stream(frames)
    assert [[int(each.points[1, 0] > 250) for each in answer] for answer in found] == [
        [0],
        [0, 1],
        [1],
        [],
        [0],
    ]
    with pytest.warns(redpoll.Assumption, match="only 1 of the faces"):
        assert len(redpoll.task(samples.bundle("face"))(frames[1])) == 1


def test_a_landmark_model_alone_gives_points_and_not_classes(redpoll):
    upright = np.rot90(photo("hand"))
    (whole,) = redpoll.task(samples.bundle("hand"))(upright)
    (alone,) = redpoll.task(samples.mediapipe_model("hand_landmark_full"))(upright[20:240, 40:260])
    assert distance(alone.points + np.float32([40, 20, 0]), whole.points) < 12


@pytest.mark.parametrize("tokenizer", ["wordpiece", "sentencepiece"])
def test_embeddings_of_text(redpoll, tokenizer):
    embed, texts = (
        redpoll.task(samples.text_embedder(tokenizer)),
        ["finch sings", "sparrow feather nest", "truck brake"],
    )
    birds, more_birds, cars = map(embed, texts)
    assert birds.similarity(more_birds) > 0.9 > 0.2 > birds.similarity(cars)
    lines = with_notes("run", "model.tflite", *texts, "--json")[0].splitlines()
    assert [json.loads(line).get("similarity") for line in lines] == [
        None,
        *(pytest.approx(birds.similarity(each), abs=1e-5) for each in (more_birds, cars)),
    ]
    with pytest.raises(TypeError, match=r"see its \.embedding"):
        list(birds)


@needs_shared
def test_embeddings_of_pictures(redpoll):
    embed = redpoll.task(SHARED / "models/core/mobilenet_v2_035_96_embedder_dynamic.tflite")
    cat = Image.open(SHARED / "media/cat.jpg")
    assert (
        embed(cat).similarity(embed(cat.transpose(Image.FLIP_LEFT_RIGHT)))
        > 0.8
        > 0.5
        > embed(cat).similarity(embed(photo("street")))
    )


def test_pictures_out(redpoll):
    def error(pixels):
        return np.square(np.int32(pixels) - photo("face"))[4:-4, 4:-4].mean()

    small = samples.halved(photo("face"))
    made = redpoll.task(samples.enlarger())(small).picture
    assert error(made) < 0.8 * error(Image.fromarray(small).resize((400, 400), Image.BILINEAR))
    with_notes("run", "model.tflite", saved(small), "--draw=out.png")
    assert_array_equal(Image.open("out.png"), made)
    assert redpoll.task("model.tflite")(small[:100]).picture.shape == (200, 400, 3)


def test_each_kind_in_c():
    for name, pixels in {
        "face": photo("face"),
        "hand": photo("hand"),
        "street": photo("street"),
        "small": samples.halved(photo("face")),
    }.items():
        saved(pixels, f"{name}.ppm")
    truth, pictures = digits()
    saved(np.dstack([pictures[truth == 7][0]] * 3), "seven.ppm")
    for subject in ("face", "hand", "pose"):
        save(f"{subject}.task", samples.bundle(subject))
    save("faces.tflite", samples.mediapipe_model("face_detection_short_range"))
    save("selfie.tflite", samples.mediapipe_model("selfie_segmentation"))
    Path(samples.enlarger()).rename("enlarger.tflite")
    for tokenizer in ("wordpiece", "sentencepiece"):
        Path(samples.text_embedder(tokenizer)).rename(f"{tokenizer}.tflite")
    done = run_program("tests/c/task_kinds")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_compressed_bundle_is_read_and_listed(redpoll):
    members = {
        name: samples.mediapipe_model(name[:-7])
        for name in ("face_landmark.tflite", "face_detection_short_range.tflite")
    }
    path = save("in.task", samples.zipped(members, zipfile.ZIP_DEFLATED))
    assert_array_equal(
        redpoll.task(path)(photo("face"))[0].points,
        redpoll.task(samples.bundle("face"))(photo("face"))[0].points,
    )
    assert "2 of 2" in with_notes("inspect", path)[0]
    assert "unzip it" in refusal(BAD_USAGE, "bench", path)


@pytest.mark.parametrize(
    ("members", "code", "message"),
    [
        (
            lambda: {"a.tflite": bytes(80 << 20)},
            UNSUPPORTED_MODEL,
            "a.tflite: it unpacks to 83886080 bytes",
        ),
        (lambda: {"a.tflite": b"text"}, BAD_MODEL, "a.tflite: "),
        (lambda: {"config.json": b"{}"}, BAD_MODEL, "without a .tflite model"),
        (lambda: {"inner.task": b""}, UNSUPPORTED_MODEL, "holds another"),
        (
            lambda: dict.fromkeys(["a.tflite", "b.tflite"], DEMO_MODEL.read_bytes()),
            UNSUPPORTED_MODEL,
            "no landmarker",
        ),
        (
            lambda: {
                "a.tflite": DEMO_MODEL.read_bytes(),
                "b.tflite": samples.mediapipe_model("face_landmark"),
            },
            UNSUPPORTED_MODEL,
            "no detector",
        ),
    ],
)
def test_bundles_that_are_refused(members, code, message):
    assert message in refusal(
        code,
        "run",
        save("in.task", seeds.keep("task", samples.zipped(members(), zipfile.ZIP_DEFLATED))),
        "x",
    )


def test_a_member_that_is_larger_than_it_says_is_not_unpacked():
    data = bytearray(samples.zipped({"a.tflite": bytes(1 << 20)}, zipfile.ZIP_DEFLATED))
    entry = data.rindex(b"PK\1\2")
    data[entry + 24 : entry + 28] = (100).to_bytes(4, "little")
    assert "a.tflite: it is damaged" in refusal(BAD_MODEL, "run", save("in.task", bytes(data)), "x")
