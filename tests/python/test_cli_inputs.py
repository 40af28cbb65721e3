"""How the command decodes input files into tensors."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
from harness import metadata as meta
from harness.command import (
    BAD_INPUT,
    BAD_USAGE,
    UNSUPPORTED_MODEL,
    answers,
    identity,
    model,
    passing,
    refusal,
    renamed,
    save,
    seen_by,
    with_notes,
)
from harness.media_forms import AUDIO_FORMS, JPEG_TOLERANCE, PICTURE_FORMS
from harness.model import Graph, Node, Quant, Tensor, constant, options
from harness.native import BUILD
from harness.programs import run_program
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_empty_folder")
RGB = np.random.default_rng(1).integers(0, 256, (6, 9, 3), "u1")
AS_THEY_ARE = "--mean=0", "--std=1"


def taking(type_name, shape, quant=None, notes=None, free=None, files=None):
    return meta.annotated(
        passing(Tensor(type_name, shape, quant)),
        notes and meta.describe([notes]),
        files,
        free and {0: free},
    )


def photo(name="my photo é.png"):
    Image.fromarray(RGB).save(name)
    return name


@pytest.mark.parametrize("form", PICTURE_FORMS)
def test_each_form_of_picture(form):
    data, suffix, want, is_lossy = PICTURE_FORMS[form](RGB)
    got = seen_by(taking("uint8", (1, 6, 9, 3)), save(f"a picture{suffix}", data))
    assert_allclose(got[0], want, atol=JPEG_TOLERANCE if is_lossy else 0)


@pytest.mark.parametrize("form", ["png", "jpeg", "jpeg_progressive", "bmp", "webp"])
def test_a_picture_that_is_cut_short(form):
    data, suffix, *_ = PICTURE_FORMS[form](RGB)
    path = taking("uint8", (1, 6, 9, 3))
    for length in (4, 30, len(data) // 2, len(data) - 30):
        assert f"cut{suffix}: " in refusal(
            BAD_INPUT, "run", path, save(f"cut{suffix}", data[:length])
        )


@pytest.mark.parametrize("size", [(4, 3), (20, 7)])
def test_pictures_are_resized_as_pillow_does(size):
    planes = [
        Image.fromarray(np.float32(RGB[..., i])).resize(size, Image.BILINEAR) for i in range(3)
    ]
    want = np.stack(planes, -1)[None]
    assert_allclose(seen_by(taking("float32", want.shape), photo(), *AS_THEY_ARE), want, atol=1e-3)


def test_layouts_of_pictures():
    def seen(*shape):
        return seen_by(taking("float32", shape), photo(), *AS_THEY_ARE)

    assert_array_equal(seen(1, 3, 6, 9)[0], RGB.transpose(2, 0, 1))
    assert_array_equal(seen(6, 9, 3), RGB)
    assert_array_equal(seen(1, 6, 9, 4)[0], np.dstack([RGB, np.zeros((6, 9))]))
    grey = RGB @ [0.299, 0.587, 0.114]
    assert_allclose(seen(1, 6, 9, 1)[0, ..., 0], grey, atol=1e-4)
    assert_allclose(seen(1, 6, 9)[0], grey, atol=1e-4)
    assert "float32 [9, 54], which is no picture" in refusal(
        BAD_INPUT, "run", taking("float32", (9, 54)), photo()
    )


def test_the_size_comes_from_a_flag_the_metadata_or_the_picture():
    def shape(*flags, notes=None):
        path = taking("uint8", (1, 1, 1, 3), notes=notes, free=[-1, -1, -1, 3])
        return seen_by(path, photo(), *flags).shape

    noted = meta.notes(content=meta.image(5, 2))
    assert shape() == (1, 6, 9, 3)
    assert shape(notes=noted) == (1, 2, 5, 3)
    assert shape("--size=7x8", notes=noted) == (1, 8, 7, 3)


def test_scaling_comes_from_flags_or_the_metadata():
    noted = meta.notes(units=[meta.scaling([10, 20, 30], [4])])
    path = taking("float32", (1, 6, 9, 3), notes=noted)
    assert with_notes("run", path, photo(), "--raw")[1] == ""
    assert_array_equal(seen_by(path, photo())[0], (RGB - np.float32([10, 20, 30])) / 4)
    assert_array_equal(seen_by(path, photo(), "--mean=0", "--std=1,2,8")[0], RGB / [1, 2, 8])
    assert "2 means" in refusal(BAD_USAGE, "run", path, photo(), "--mean=1,2")
    path = taking("int8", (1, 6, 9, 3), Quant(0.25, -100), noted)
    assert_array_equal(
        seen_by(path, photo())[0], np.clip(RGB - np.int32([110, 120, 130]), -128, 127)
    )


@pytest.mark.parametrize(
    ("type_name", "assumed", "want"),
    [
        ("uint8", "0 to 255", RGB),
        ("int8", "-128 to 127", RGB - 128.0),
    ],
)
def test_scaling_that_is_assumed_is_named(type_name, assumed, want):
    path = taking(type_name, (1, 6, 9, 3))
    assert f"assuming {assumed}" in with_notes("run", path, photo())[1]
    assert_allclose(seen_by(path, photo())[0], want, atol=1e-6)


def scaled_first(op, value):
    source = Tensor("float32", (1, 6, 9, 3))
    return Graph(
        [Node(op, [source, constant([value])], [Tensor()], options(op.title()))], [source], [source]
    )


def quantised_first(scale, zero_point):
    source = Tensor("float32", (1, 6, 9, 3))
    return Graph(
        [Node("QUANTIZE", [source], [Tensor("int8", source.shape, Quant(scale, zero_point))])],
        [source],
        [source],
    )


@pytest.mark.parametrize(
    ("make", "want"),
    [
        (lambda: model(scaled_first("MUL", 1 / 255)), RGB),
        (lambda: model(scaled_first("DIV", 127.5)), RGB),
        (lambda: model(quantised_first(1 / 255, -128)), RGB / 255),
        (lambda: model(quantised_first(1 / 127.5, -1)), RGB / 127.5 - 1),
        (
            lambda: model(quantised_first(0.018658, -14)),
            (RGB / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225],
        ),
        (
            lambda: renamed(passing(Tensor("float32", (1, 6, 9, 3))), "MobilenetV2/in"),
            RGB / 127.5 - 1,
        ),
    ],
)
def test_scaling_that_the_graph_shows(make, want):
    assert "assuming" in with_notes("run", make(), photo(), "--raw")[1]
    assert_allclose(seen_by("model.tflite", photo())[0], want, atol=1e-5)


def test_scaling_that_nothing_shows_is_asked_for():
    for path in (taking("float32", (1, 6, 9, 3)), model(scaled_first("MUL", 3.0))):
        assert "give --mean and --std" in refusal(BAD_USAGE, "run", path, photo())
    assert "timed calls" in with_notes("bench", "model.tflite", photo(), "--runs=1")[0]


def test_a_jpeg_with_a_hole_is_refused():
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), "u1")
    data = PICTURE_FORMS["jpeg"](noise)[0]
    holed = save("in.jpg", data[:2000] + data[9000:])
    assert "Corrupt JPEG" in refusal(BAD_INPUT, "run", taking("uint8", (1, 6, 9, 3)), holed)


def chord(seconds):
    return 0.5 * np.sin(2 * np.pi * 440 * seconds) + 0.3 * np.sin(2 * np.pi * 1250 * seconds)


@pytest.mark.parametrize("form", AUDIO_FORMS)
def test_each_form_of_sound(form):
    data, suffix, tolerance = AUDIO_FORMS[form](chord)
    got = seen_by(taking("float32", (16000,)), save(f"a sound{suffix}", data))
    assert_allclose(got[200:-200], chord(np.arange(200, 15800) / 16000), atol=tolerance)


def recording(samples, rate=16000):
    soundfile.write("clip.wav", samples, rate, "FLOAT")
    return "clip.wav"


def test_the_rate_and_the_channels():
    samples = np.float32([[0.5, -0.25]] * 8000)
    clip = recording(samples, 8000)
    path = taking("float32", (1, 1), free=[1, -1])
    assert "give --sample-rate" in refusal(BAD_USAGE, "run", path, clip)
    assert seen_by(path, clip, "--sample-rate=16000").shape == (1, 16000)
    assert_array_equal(seen_by(path, clip, "--sample-rate=8000"), np.full((1, 8000), 0.125))
    path = taking("int16", (1, 8000, 2), notes=meta.notes(content=meta.sound(8000, 2)))
    assert with_notes("run", path, clip)[1] == ""
    assert_array_equal(seen_by(path, clip)[0], samples * 32768)
    assert "no picture, waveform or text" in refusal(
        BAD_INPUT, "run", taking("float32", (49, 10)), clip
    )


def test_a_long_sound_is_cut_into_windows_whose_scores_are_averaged():
    path = taking("float32", (4,), notes=meta.notes(content=meta.sound(16000)))
    samples = np.arange(1, 11) / 16
    windows = np.append(samples, [0, 0]).reshape(3, 4)
    assert_array_equal(seen_by(path, recording(samples[:3])), [*samples[:3], 0])
    assert_array_equal(seen_by(path, recording(samples[:9])), windows[:2])
    assert_array_equal(seen_by(path, recording(samples)), windows)
    (best,) = answers(path, "clip.wav", "--top=1")[0]["results"]
    assert (best["class"], best["score"]) == (1, windows[:, 1].mean())
    assert (best["peak"], best["peak_time"]) == (windows[2, 1], 8 / 16000)
    lines = with_notes("run", path, "clip.wav", "--timeline", "--json", "--top=1")[0].splitlines()
    shown = [
        (each["time"], each["duration"], each["outputs"][0]["results"][0]["score"])
        for each in map(json.loads, lines)
    ]
    assert shown == [
        (0, 4 / 16000, 4 / 16),
        (4 / 16000, 4 / 16000, 8 / 16),
        (8 / 16000, 2 / 16000, 10 / 16),
    ]


VOCABULARY = "<PAD> 9\n<START> 1\n<UNKNOWN> 2\ngood 3\nisn't 4\nParis 5\n"


def reading_words(length):
    notes = meta.notes(units=[meta.words(r"[^\w\']+", "words.txt")])
    return taking("int32", (1, length), notes=notes, files={"words.txt": VOCABULARY})


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_files(start, line_end):
    file = save("a review.txt", f"{start}Paris isn't{line_end}good, Good!{line_end}".encode())
    assert seen_by(reading_words(7), file).tolist() == [[1, 5, 4, 3, 2, 9, 9]]
    assert seen_by(model(identity("string")), file).tolist() == ["Paris isn't\ngood, Good!"]


def test_a_sentence_on_the_command_line():
    assert seen_by(reading_words(4), "good = Paris.").tolist() == [[1, 3, 5, 9]]
    assert "only the first 2 tokens" in with_notes("run", reading_words(2), "good good")[1]
    assert "no text" in refusal(BAD_INPUT, "run", reading_words(4), save("empty.txt", b"\n"))
    for mistyped in ("my review.txt", "reviews/first"):
        assert "No such file" in refusal(BAD_INPUT, "run", reading_words(4), mistyped)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
def test_text_in_another_encoding_is_refused(encoding):
    file = save("in.txt", "bon café".encode(encoding))
    assert "in.txt: it is not UTF-8" in refusal(BAD_INPUT, "run", reading_words(4), file)


PIECES = "[PAD]\r\n[UNK]\r\n[CLS]\r\n[SEP]\r\nred\r\n##poll\r\n##s\r\n!\r\n鳥\r\n"


@pytest.mark.parametrize(
    ("length", "want"), [(10, [2, 4, 5, 6, 7, 1, 8, 8, 3, 0]), (4, [2, 4, 5, 3])]
)
def test_bert_gets_its_three_inputs_from_one_text(length, want):
    graph = passing(*(Tensor("int32", (1, length)) for _ in range(3)))
    notes = [meta.notes(name) for name in ("segment_ids", "ids", "mask")]
    path = meta.annotated(
        graph, meta.describe(notes, input_units=[meta.word_pieces("v")]), {"v": PIECES}
    )
    segments, ids, mask = (output["values"] for output in answers(path, "Redpolls! redx 鳥鳥"))
    assert (segments, ids, mask) == ([0] * length, want, [int(number > 0) for number in want])


def test_a_vocabulary_from_a_flag():
    path = taking("int64", (1, 1), free=[1, -1])
    for vocabulary, want in (VOCABULARY, [1, 2, 3]), (PIECES, [2, 4, 1, 3]):
        flag = "--vocabulary", save("v.txt", vocabulary.encode())
        assert seen_by(path, "red good", *flag).tolist() == [want]


def test_arrays_of_another_type_or_without_their_batch_axis():
    def seen(type_name, values, quant=None):
        return seen_by(taking(type_name, (1, 2), quant), save("in.npy", values)).tolist()

    assert seen("float32", np.array([0.5, -3], ">f8")) == [[0.5, -3]]
    assert seen("float16", np.int64([[1, 2]])) == [[1, 2]]
    assert seen("int32", np.int64([[-7, 2**31 - 1]])) == [[-7, 2**31 - 1]]
    assert seen("int8", np.float64([[1.1, 500]]), Quant(0.5, -3)) == [[-1, 127]]
    for values in np.int64([0, 2**31]), np.float32([0, 0.5]), np.float32([0, np.nan]):
        said = refusal(BAD_INPUT, "run", taking("int32", (1, 2)), save("in.npy", values))
        assert "in.npy: element 1 is" in said


@pytest.mark.parametrize("savez", [np.savez, np.savez_compressed])
def test_npz_files(savez):
    def seen(*words):
        return [output["values"] for output in answers(model(identity("int32", "int32")), *words)]

    savez("named.npz", t1=[1], extra=[9], t0=[2])
    savez("unnamed.npz", [3], [4])
    savez("single.npz", anything=[5])
    assert seen("named.npz") == [[2], [1]]
    assert seen("unnamed.npz") == [[3], [4]]
    assert seen("single.npz", "named.npz") == [[5], [1]]
    said = refusal(BAD_INPUT, "run", "model.tflite", "single.npz")
    assert 'no array named "t0"' in said
    assert "anything" in said


def test_a_damaged_npz_file_is_refused():
    np.savez("in.npz", np.int32([0x01020304]))
    with open("in.npz", "rb") as file:
        flipped = file.read().replace(b"\4\3\2\1", b"\4\3\2\0")
    assert "it is damaged" in refusal(
        BAD_INPUT, "run", model(identity("int32")), save("in.npz", flipped)
    )


def test_files_that_are_no_input():
    path = taking("float32", (16,))
    pointer = save("cat.jpg", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n")
    assert "Git LFS pointer" in refusal(BAD_INPUT, "run", path, pointer)
    assert "it is empty" in refusal(BAD_INPUT, "run", path, save("empty.wav", b""))
    assert "it is no sound file" in refusal(
        BAD_INPUT, "run", path, save("notes", b"some words " * 9)
    )
    os.truncate(save("large.npy", b""), 2**31)
    assert "more than 2147483647 bytes" in refusal(BAD_INPUT, "run", path, "large.npy")


def test_damaged_metadata_is_ignored_or_used_but_never_fatal():
    units = [meta.scaling([1, 2, 3], [2]), meta.threshold(0.5)]
    whole = meta.describe([meta.notes("x", meta.image(3, 3), units)], [meta.notes("y", labels="l")])
    graph, chooser, picture = passing(Tensor("float32", (1, 6, 9, 3))), random.Random(1), photo()
    assert (
        "metadata is damaged"
        in with_notes("run", meta.annotated(graph, whole[:40]), picture, *AS_THEY_ARE)[1]
    )
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[chooser.randrange(len(whole))] = chooser.randrange(256)
        path = meta.annotated(graph, bytes(damaged), {"l": "a\nb\nc"})
        assert run_program("redpoll", "run", path, picture).returncode in range(6)
        assert run_program("redpoll", "inspect", path).returncode == 0


def test_a_command_without_its_helpers_takes_arrays_and_says_what_it_lacks():
    path, alone = (
        taking("uint8", (1, 6, 9, 3)),
        Path(shutil.copy(BUILD / "redpoll", "alone")).absolute(),
    )
    done = run_program(alone, "run", path, photo())
    assert done.returncode == UNSUPPORTED_MODEL
    assert "cannot start redpoll-pictures" in done.stderr
    done = run_program(alone, "run", path, save("in.npy", RGB))
    assert done.stdout.split()[6:9] == [str(level) for level in RGB[0, 0]]


def test_a_helper_that_crashes_fails_only_its_file():
    os.mkdir("in"), photo("in/a.png"), save("in/b.npy", RGB)
    done = run_program(
        "redpoll", "run", taking("uint8", (1, 6, 9, 3)), "in", env={"REDPOLL_MEDIA_HELPER": "false"}
    )
    assert (done.returncode, done.stdout.split()[0]) == (BAD_INPUT, "in/b.npy")
    assert "in/a.png: redpoll-pictures has crashed on it" in done.stderr


def test_a_picture_from_a_pipe():
    with subprocess.Popen(["cat", photo()], stdout=subprocess.PIPE) as source:
        words = "run", taking("uint8", (1, 6, 9, 3)), "/dev/stdin", "--raw", "--json"
        done = run_program("redpoll", *words, stdin=source.stdout, env={"TMPDIR": "."})
    assert json.loads(done.stdout)["outputs"][0]["values"] == RGB.ravel().tolist()
    assert sorted(os.listdir()) == ["model.tflite", "my photo é.png"]


@pytest.mark.parametrize(
    ("pieces", "text", "want"),
    [
        ("cafe uber птица", "Café U\u0308ber \u200b" + "ПТИЦА", [2, 4, 5, 6, 3]),
        ("cafe Café café", "Café café cafe Cafe", [2, 5, 6, 4, 1, 3]),
    ],
)
def test_word_pieces_lose_case_and_accents_unless_the_vocabulary_has_capitals(pieces, text, want):
    vocabulary = save("v.txt", f"[PAD] [UNK] [CLS] [SEP] {pieces}".replace(" ", "\n").encode())
    path = taking("int32", (1, 1), free=[1, -1])
    assert seen_by(path, text, "--vocabulary", vocabulary).tolist() == [want]


def test_tokens_do_not_go_into_an_input_of_unknown_meaning():
    graph = passing(*(Tensor("int32", (1, 4)) for _ in range(2)))
    notes = meta.describe(
        [meta.notes("ids"), meta.notes("valid")], input_units=[meta.word_pieces("v")]
    )
    assert "do not tell" in refusal(
        BAD_USAGE, "run", meta.annotated(graph, notes, {"v": PIECES}), "red"
    )


def test_an_mp3_is_read_whole():
    def seconds(name):
        return seen_by(taking("float32", (1,), free=[-1]), name, "--sample-rate=1000").size / 1000

    tone = np.sin(np.arange(48000) / 5) * np.random.default_rng(0).uniform(0, 0.5, 48000)
    soundfile.write("in.mp3", tone, 16000)
    assert seconds("in.mp3") == pytest.approx(3, abs=0.01)
    assert seconds(save("joined.mp3", 2 * Path("in.mp3").read_bytes())) == pytest.approx(6, abs=0.2)

    # Without its first frame, a length guessed from the rate of the loud start would be too short.
    soundfile.write("in.mp3", np.concatenate([tone[:4000], np.zeros(500000)]), 16000)
    contents = Path("in.mp3").read_bytes()
    assert seconds(save("in.mp3", contents[contents.index(contents[:2], 4) :])) == pytest.approx(
        31.5, abs=0.2
    )
