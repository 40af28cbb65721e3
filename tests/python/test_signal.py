"""The signal operators against NumPy where LiteRT is wrong or slow, and their refusals."""

import numpy as np
import pytest
from harness.compare import ROUNDING, assert_close
from harness.model import Node, Tensor, constant, feed
from harness.native import Interpreter, RedpollError, run

MFCC = {
    "lower_frequency_limit": 20.0,
    "upper_frequency_limit": 4000.0,
    "filterbank_channel_count": 10,
    "dct_coefficient_count": 4,
}


def noise(*shape):
    return np.random.default_rng(0).uniform(-1, 1, shape).astype("f4")


def rfft2d(value, lengths):
    return Node("RFFT2D", [feed(value), constant(lengths)], [Tensor("complex64")])


def spectrogram(value, **attributes):
    return Node("AudioSpectrogram", [feed(value)], [Tensor()], attributes)


def mfcc(value, rate=16000, **changes):
    return Node("Mfcc", [feed(value), feed(rate)], [Tensor()], MFCC | changes)


def hadamard(value, size):
    return Node("aeq.hadamard_rotation", [feed(value)], [Tensor()], {"hadamard_size": size})


@pytest.mark.parametrize(
    ("shape", "lengths"),
    [
        ((3, 5, 4), (4, 1)),
        ((1, 1), (1, 1)),
        ((96, 1, 400), (1, 512)),
        ((2, 1, 2, 1, 70, 50), (64, 128)),
        ((1, 40000), (1, 65536)),
    ],
)
def test_rfft2d_matches_numpy(shape, lengths):
    value = noise(*shape)
    (got,) = run(rfft2d(value, lengths), threads=3)
    assert_close(got, np.fft.rfft2(value.astype("f8"), lengths).astype("c8"), ROUNDING)
    assert_close(got, run(rfft2d(value, lengths))[0])


@pytest.mark.parametrize(("shape", "result"), [((2, 0, 3), (2, 2, 3)), ((0, 1, 3), (0, 2, 3))])
def test_rfft2d_pads_an_empty_input(shape, result):
    assert_close(run(rfft2d(noise(*shape), [2, 4]))[0], np.zeros(result, "c8"))


def test_spectrogram_of_a_second_of_sound_on_threads():
    sound = noise(16000, 2)
    (got,) = run(spectrogram(sound, window_size=480, stride=160), threads=3)
    frames = np.lib.stride_tricks.sliding_window_view(sound.T, 480, 1)[:, ::160]
    want = np.abs(np.fft.rfft(frames * np.hanning(481)[:-1], 512))
    assert_close(got, want.astype("f4"), ROUNDING)


def test_mfcc_follows_a_changing_sample_rate():
    powers = noise(2, 90, 129) ** 2
    interpreter = Interpreter(mfcc(powers), threads=3)
    for rate in (16000, 8000, 16000):
        assert_close(interpreter(powers, np.int32(rate))[0], run(mfcc(powers, rate))[0])
    assert not np.allclose(run(mfcc(powers, 8000))[0], run(mfcc(powers))[0], atol=1e-2)


@pytest.mark.parametrize(("shape", "size"), [((8,), 4), ((9, 2, 40, 256), 128), ((0, 4), 4)])
def test_hadamard_rotation_takes_any_rank(shape, size):
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.kron([[1, 1], [1, -1]], matrix)
    value = noise(*shape)
    want = (value.reshape(-1, size) @ matrix / np.sqrt(size)).reshape(shape)
    assert_close(run(hadamard(value, size), threads=3)[0], want.astype("f4"), ROUNDING)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (rfft2d(noise(4), [1, 4]), "fewer than two axes"),
        (rfft2d(noise(2, 4), [-4, 0]), r"fft_length is \[-4, 0\]"),
        (rfft2d(noise(2, 4), [4]), "must have 2 elements"),
        (rfft2d(noise(2, 4), [1 << 30, 1 << 30]), "1073741824"),
        (spectrogram(noise(9, 1), window_size=1, stride=1), "window_size is 1"),
        (spectrogram(noise(9, 1), window_size=4, stride=0), "stride is 0"),
        (spectrogram(noise(9), window_size=4, stride=1), "must have rank 2"),
        (mfcc(noise(1, 1, 65), 0), "the sample rate is 0"),
        (mfcc(noise(1, 1, 65), 4000), "above half of the sample rate 4000"),
        (mfcc(noise(1, 1, 1)), "fewer than two bins"),
        (mfcc(noise(1, 1, 65), dct_coefficient_count=11), "dct_coefficient_count is 11"),
        (mfcc(noise(1, 1, 65), lower_frequency_limit=5000), "limits are 5000 and 4000"),
        (hadamard(noise(2, 6), 3), "no power of two"),
        (hadamard(noise(2, 6), 4), "no multiple of hadamard_size"),
    ],
)
def test_refusals(node, message):
    with pytest.raises(RedpollError, match=message):
        run(node)
