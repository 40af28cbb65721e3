"""What a task takes in Python, and media files in the command and in the wheel's helper alike."""

import fractions
import json
import os
import sys
from pathlib import Path

import av
import numpy as np
import pytest
import sentencepiece
from harness import metadata as meta
from harness import samples, seeds
from harness.command import BAD_INPUT, BAD_USAGE, passing, refusal, save, seen_by, with_notes
from harness.media_forms import AUDIO_FORMS, JPEG_TOLERANCE, PICTURE_FORMS
from harness.model import Graph, Node, Tensor, constant, options
from harness.native import ROOT
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

pytestmark = [
    pytest.mark.usefixtures("in_empty_folder"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]
RGB = np.random.default_rng(1).integers(0, 256, (6, 9, 3), "u1")


def echo(type_name, shape, free=None):
    return meta.annotated(passing(Tensor(type_name, shape)), signatures=free and {0: free})


@pytest.fixture(params=["native", "python"])
def _helper(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setenv(
            "REDPOLL_MEDIA_HELPER", f"{sys.executable}\n{ROOT / 'python/redpoll/_media_helper.py'}"
        )


def test_each_form_of_picture(redpoll):
    task = redpoll.task(echo("uint8", (1, 6, 9, 3)), kind="tensor")
    for name, form in PICTURE_FORMS.items():
        data, _, want, is_lossy = form(RGB)
        assert_allclose(
            task(data).tensor[0], want, atol=JPEG_TOLERANCE if is_lossy else 0, err_msg=name
        )


def test_pictures_as_images_and_arrays(redpoll):
    task = redpoll.task(echo("uint8", (1, 6, 9, 3)), kind="tensor")
    for given, want in [
        (Image.fromarray(RGB), RGB),
        (RGB[::-1, ::-1], RGB[::-1, ::-1]),
        (RGB[..., 0], RGB[..., [0, 0, 0]]),
        (np.dstack([RGB, np.zeros((6, 9), "u1")]), 255),
        (RGB[None], RGB),
        (np.float64(RGB), RGB),
    ]:
        assert_array_equal(task(given).tensor[0], want)
    with pytest.raises(FileNotFoundError):
        task("absent.jpg")
    with pytest.raises(ValueError, match=r"in\.jpg: it is no picture"):
        task(save("in.jpg", b"words"))
    with pytest.raises(redpoll.Error, match="it has shape"):
        task(np.zeros((5, 5, 3)))


def chord(seconds):
    return 0.5 * np.sin(2 * np.pi * 440 * seconds) + 0.3 * np.sin(2 * np.pi * 1250 * seconds)


def test_each_form_of_sound(redpoll):
    task = redpoll.task(echo("float32", (16000,)))
    for name, form in AUDIO_FORMS.items():
        data, _, tolerance = form(chord)
        assert_allclose(
            task(data).tensor[200:-200],
            chord(np.arange(200, 15800) / 16000),
            atol=tolerance,
            err_msg=name,
        )


@pytest.mark.parametrize("rate", [8000, 11025, 44099, 96000])
def test_resampling_keeps_the_band_and_drops_what_is_above_it(redpoll, rate):
    task, times = redpoll.task(echo("float32", (4000,)), sample_rate=16000), np.arange(rate) / rate
    sound = chord(times) + (rate > 20000) * 0.1 * np.sin(2 * np.pi * 8200 * times)
    whole = task(sound, sample_rate=rate).tensor
    assert_allclose(whole.ravel()[200:-200], chord(np.arange(200, 15800) / 16000), atol=1e-5)
    parts = np.split(sound, np.sort(np.random.default_rng(rate).integers(0, rate, 20)))
    assert_array_equal([each.tensor for each in task.stream(parts, sample_rate=rate)], whole)


def test_samples_that_would_mislead_are_refused(redpoll):
    task = redpoll.task(echo("float32", (16000,)))
    assert task(np.int16([16384]), sample_rate=16000).tensor[0] == 0.5
    with pytest.raises(redpoll.Error, match="from -1 to 1"):
        task(np.float32([16384]), sample_rate=16000)
    with pytest.raises(ValueError, match="rows of channels"):
        task(np.zeros((2, 16000)), sample_rate=16000)
    stream = task.stream([np.zeros(16000)] * 2, sample_rate=16000)
    next(stream), task(np.zeros(16000))
    with pytest.raises(redpoll.Error, match="has ended this stream"):
        next(stream)


def write_video(path, frames, rotation=0):
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", 10, {"crf": "5"})
        stream.height, stream.width = frames[0].shape[:2]
        if rotation:
            stream.set_display_rotation(rotation)
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        file.mux(stream.encode())
    return path


@pytest.mark.usefixtures("_helper")
def test_a_video_is_tracked_and_drawn(redpoll):
    frames = [np.roll(samples.photo("face"), 6 * i, 1) for i in range(5)]
    video, bundle = write_video("my clip.mp4", frames), save("in.task", samples.bundle("face"))
    lines = [
        json.loads(line)
        for line in with_notes("run", bundle, video, "--json", "--draw=out.mp4")[0].splitlines()
    ]
    noses = [line["outputs"][0]["results"][0]["points"][1][0] for line in lines]
    assert [line["time"] for line in lines] == pytest.approx(np.arange(5) / 10)
    assert np.diff(noses) == pytest.approx([6] * 4, abs=2.5)
    assert [each[0].points[1, 0] for each in redpoll.task(bundle).stream(video)] == pytest.approx(
        noses, abs=0.5
    )
    with av.open("out.mp4") as file:
        drawn = list(file.decode(video=0))
    assert [frame.time for frame in drawn] == pytest.approx(np.arange(5) / 10)
    is_changed = np.abs(np.int32(drawn[4].to_ndarray(format="rgb24")) - frames[4]).max(-1) > 60
    assert is_changed[120:280, 130:280].mean() > 0.05 > 0.005 > is_changed[320:].mean()
    assert "ends in .mp4" in refusal(BAD_USAGE, "run", bundle, video, "--draw=out.png")


@pytest.mark.usefixtures("_helper")
@pytest.mark.parametrize("rotation", [90, 180, -90])
def test_a_phones_video_is_turned_upright(rotation):
    frame = np.zeros((32, 64, 3), "u1")
    frame[:16, :16] = 200, 100, 50
    want = np.rot90(frame, rotation // 90)
    seen = seen_by(
        echo("uint8", (1, 1, 1, 3), [1, -1, -1, 3]), write_video("in.mp4", [frame], rotation)
    )[0]
    assert seen.shape == want.shape
    assert np.abs(seen - want).mean() < 2


@pytest.mark.usefixtures("_helper")
def test_aac_in_m4a():
    with av.open("memo.m4a", "w") as file:
        stream = file.add_stream("aac", 44100, layout="mono")
        frame = av.AudioFrame.from_ndarray(
            np.float32([chord(np.arange(44100) / 44100)]), "fltp", "mono"
        )
        frame.sample_rate, frame.pts, frame.time_base = 44100, 0, fractions.Fraction(1, 44100)
        file.mux(stream.encode(frame) + stream.encode())
    seen = seen_by(echo("float32", (16000,)), "memo.m4a")
    assert np.abs(seen - chord(np.arange(16000) / 16000))[500:-500].mean() < 0.02
    assert "it has no picture" in refusal(BAD_INPUT, "run", echo("uint8", (1, 6, 9, 3)), "memo.m4a")


@pytest.mark.usefixtures("_helper")
def test_a_playlist_leads_to_no_other_file():
    save("other.wav", AUDIO_FORMS["wav"](chord)[0])
    for text in (
        "ffconcat version 1.0\nfile other.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n",
    ):
        assert "no sound file" in refusal(
            BAD_INPUT, "run", echo("float32", (16000,)), save("in.wav", text.encode())
        )


@pytest.mark.usefixtures("_helper")
def test_names_are_drawn_as_text():
    Image.fromarray(samples.photo("face")).save("in.png")
    path, inks = save("in.tflite", samples.mediapipe_model("face_detection_short_range")), []
    for label in "x", "<b>x</b>&":
        with_notes(
            "run", path, "in.png", "--labels", save("l.txt", label.encode()), "--draw=out.png"
        )
        inks.append((np.asarray(Image.open("out.png")) != samples.photo("face")).any(-1).sum())
    assert inks[1] > inks[0] + 500


@pytest.mark.usefixtures("_helper")
@pytest.mark.skipif(os.path.exists("/dev/video99"), reason="there is such a camera")
def test_a_camera_that_is_not_there():
    assert "camera:99: " in refusal(BAD_INPUT, "run", echo("uint8", (1, 6, 9, 3)), "camera:99")


def tokens_of(redpoll, vocabulary):
    task = redpoll.task(
        echo("int32", (1, 1), [1, -1]), vocabulary=save("v", seeds.keep("vocabulary", vocabulary))
    )
    return lambda text: task(text).tensor[0].tolist()


PROSE = [line for line in (ROOT / "LICENSE").read_text().splitlines() if line.strip()]
ODD_TEXTS = [
    "  two   spaces\tand a tab ",
    "\uff26\uff55 ﬁ ① café 鳥鳥 🐦 x",
    "a<br>b <br>",
    "zzzzqqqq!!",
]


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"model_type": "bpe"},
        {"byte_fallback": True, "user_defined_symbols": ["<br>"]},
        {
            "model_type": "bpe",
            "byte_fallback": True,
            "user_defined_symbols": ["<br>"],
            "normalization_rule_name": "identity",
            "add_dummy_prefix": False,
            "remove_extra_whitespaces": False,
            "bos_id": -1,
        },
    ],
)
def test_sentencepiece_splits_as_its_library_does(redpoll, choices):
    model = samples.trained_pieces(PROSE, vocab_size=600, **choices)
    ours, theirs = (
        tokens_of(redpoll, model),
        sentencepiece.SentencePieceProcessor(model_proto=model),
    )
    for text in PROSE[::3] + ODD_TEXTS:
        assert ours(text) == theirs.encode(text, add_bos=theirs.bos_id() >= 0, add_eos=True), text


@pytest.mark.parametrize("seed", range(5))
def test_wordpiece_takes_the_longest_pieces_from_the_left(redpoll, seed):
    chooser = np.random.default_rng(seed)

    def word(longest):
        return "".join(chooser.choice(list("abя"), chooser.integers(1, longest)))

    def split(rest, mark=""):
        for end in range(len(rest), 0, -1):
            if mark + rest[:end] in pieces:
                return [
                    pieces.index(mark + rest[:end]),
                    *(split(rest[end:], "##") if rest[end:] else []),
                ]
        raise KeyError(rest)

    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        *dict.fromkeys(chooser.choice(["", "##"]) + word(6) for _ in range(60)),
    ]
    ours = tokens_of(redpoll, "\n".join(pieces).encode())
    for text in (word(12) for _ in range(300)):
        try:
            want = split(text)
        except KeyError:
            want = [1]
        assert ours(text) == [2, *want, 3], text


@pytest.mark.parametrize(
    "text",
    [
        '{"<OOV>": 1, "good": 3, "film": 2}',
        "word,id\n<OOV>,1\nfilm,2\ngood,3",
        "<PAD>\n<UNK>\nfilm\ngood",
        '["<pad>", "<unk>", "film", "good"]',
    ],
)
def test_each_form_of_vocabulary(redpoll, text):
    assert tokens_of(redpoll, text.encode())("Good old film") == [3, 1, 2]


def test_a_tokenizer_json(redpoll):
    words = {"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "##s": 5, "tit": 4}
    assert tokens_of(
        redpoll, json.dumps({"model": {"type": "WordPiece", "vocab": words}}).encode()
    )("tits") == [2, 4, 5, 3]
    pairs = {"type": "BPE", "vocab": {"t": 1, "i": 2, "s": 3, "ti": 4}, "merges": ["t i"]}
    assert tokens_of(redpoll, json.dumps({"model": pairs}).encode())("tits") == [4, 1, 3]


def test_a_vocabulary_must_fit_the_model_and_padding_stays_out_of_a_mean(redpoll):
    ids, table = Tensor("int32", (1, 8)), constant(np.float32([[100], [0], [1], [2], [6]]))
    path = meta.annotated(
        Graph([Node("GATHER", [table, ids], [Tensor()], options("Gather"))], [ids])
    )
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "tit"]
    assert redpoll.task(path, vocabulary=words, kind="embedding")(
        Path(save("in.txt", b"tit"))
    ).embedding.tolist() == [3]
    for wrong in words[:4], [*words, "jay"]:
        with pytest.raises(redpoll.Error, match=f"has {len(wrong)} tokens, but the model has 5"):
            redpoll.task(path, vocabulary=wrong)("tit")
