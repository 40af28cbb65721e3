"""The GPU report, on small networks and the test double, so that it works when a GPU is at hand."""

import report
from decoder import TINY
from harness.programs import DEMO_MODEL


def small_encoder():
    return report.architectures.encoder_l6(layers=1, tokens=5, width=16, heads=2)


def test_it_passes_a_sound_device_and_fails_a_wrong_one(cuda, capsys, monkeypatch):
    monkeypatch.setattr(report, "median_milliseconds", lambda run, *_: run() or 1.0)
    sound = report.Report(report.choose_driver(None), seconds=600)
    sound.time_network(small_encoder)
    sound.attempt("digits", lambda: sound.check_file(DEMO_MODEL))
    sound.time_decoding(TINY, position=3)
    assert (sound.failures, capsys.readouterr().out.count("ok     ")) == ([], 6)
    monkeypatch.setenv("REDPOLL_CACHE_DIR", "/dev/null")
    cuda.tamper = lambda source: source.replace(b"x + y;", b"x;")
    wrong = report.Report("cuda", seconds=600)
    wrong.time_network(small_encoder)
    assert wrong.failures == ["small_encoder, float32", "small_encoder, float16"]
