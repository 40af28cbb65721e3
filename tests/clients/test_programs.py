"""Published programs, unchanged, on the wheel and on their own runtime."""

import importlib.util
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest
import redpoll
from numpy.testing import assert_allclose, assert_array_equal

PROGRAMS = Path(__file__).parent / "programs"
WITH_NUMPY_2 = Path(sys.executable)
WITH_NUMPY_1 = WITH_NUMPY_2.parents[2] / "stock/bin/python"
COMPAT = ("-m", "redpoll.compat")
RATE = 48000


def run(folder, python, program, sound, *arguments, through=()):
    """The program's results, and the names of the libraries that the loader started."""
    command = [python, *through, PROGRAMS / program, sound, folder / "results.npz", *arguments]
    done = subprocess.run(
        ["env", "LD_DEBUG=files", *command], cwd=folder, capture_output=True, text=True
    )
    lines = done.stderr.splitlines()
    assert done.returncode == 0, "\n".join(line for line in lines if ":\t" not in line)
    started = [line.split()[-1] for line in lines if "calling init" in line]
    runtimes = {path for path in started if "tensorflow" in path or "redpoll/lib/lib" in path}
    return dict(np.load(folder / "results.npz")), runtimes


def on_each_runtime(folder, program, sound):
    """The stock results, and Redpoll's under both NumPy versions."""
    stock, runtimes = run(folder, WITH_NUMPY_1, program, sound)
    assert {Path(path).parent.name for path in runtimes} == {"tflite_runtime"}
    for python in (WITH_NUMPY_2, WITH_NUMPY_1):
        ours, runtimes = run(folder, python, program, sound, through=COMPAT)
        assert {Path(path).name for path in runtimes} == {"libredpoll.so", "libredpoll_python.so"}
        yield ours, stock


def save_sound(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 16000).astype("<i2").tobytes())
    return path


@pytest.mark.parametrize("name", ["tensorflow", "tflite_runtime", "ai_edge_litert"])
def test_no_other_runtime_is_installed(name):
    assert importlib.util.find_spec(name) is None


def test_pymicro_wakeword(tmp_path):
    """Its library has no XNNPACK and so rounds otherwise: the probabilities are not comparable."""
    speech = tmp_path / "speech.wav"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "130", "-w", speech, "Alexa"], check=True)
    stock, runtimes = run(tmp_path, WITH_NUMPY_2, "wake_word.py", speech)
    assert all("pymicro_wakeword" in path for path in runtimes)
    library = redpoll.tflite_library()
    ours, runtimes = run(tmp_path, WITH_NUMPY_2, "wake_word.py", speech, library)
    assert runtimes == {str(library.resolve())}
    assert [word for word, values in ours.items() if values.any()] == ["alexa"]
    for word, values in stock.items():
        assert_array_equal(ours[word], values)


def test_basic_pitch(tmp_path):
    melody, time = [60, 64, 67, 72], np.arange(RATE // 2) / RATE
    phases = [2 * np.pi * 440 * 2 ** ((note - 69) / 12) * time for note in melody]
    tones = [(np.sin(phase) + np.sin(2 * phase) / 3) * np.exp(-3 * time) for phase in phases]
    hiss = np.random.default_rng(0).normal(0, 0.003, 2 * RATE)
    music = save_sound(tmp_path / "music.wav", np.concatenate(tones) + hiss)
    for ours, stock in on_each_runtime(tmp_path, "pitches.py", music):
        assert set(melody) <= set(ours["notes"][:, 2])
        assert_array_equal(ours["notes"], stock["notes"])
        for name in ("note", "onset", "contour"):
            assert_allclose(ours[name], stock[name], atol=1e-3)


def test_birdnetlib(tmp_path):
    time = np.arange(6 * RATE) / RATE
    whistles = np.sin(2 * np.pi * np.cumsum(4500 - 4000 * (time % 0.4)) / RATE) * (time % 0.4 < 0.3)
    hiss = np.random.default_rng(0).normal(0, 0.02, time.size)
    sound = save_sound(tmp_path / "whistles.wav", whistles + hiss)
    for ours, stock in on_each_runtime(tmp_path, "birds.py", sound):
        assert "Parus major" in ours["species"]
        assert ours["detections"].size > 0
        for name in ("detections", "species"):
            assert_array_equal(ours[name], stock[name])
        for name in ("scores", "embeddings"):
            assert_allclose(ours[name], stock[name], atol=1e-3)
