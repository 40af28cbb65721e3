"""Runs recorded cases on every target that can run here."""

import os
import shlex
import sys
from pathlib import Path

import pytest
from browser import classify
from releases import RUNNABLE, chosen, model_server, needs, output_of

SHARED = Path(os.environ["SHARED"]).resolve()
CASES = [SHARED / folder for folder in os.environ.get("DIST_CASES", "models/core").split()]


@pytest.mark.parametrize("name", chosen(RUNNABLE))
def test_cases_pass_on_two_threads(name):
    server = shlex.join(map(str, model_server(name)))
    command = [sys.executable, "-B", "tests/remote/conform_remote.py", server, *CASES]
    env = {"PYTHONPATH": str(SHARED / "tools"), "OPENBLAS_NUM_THREADS": "1"}
    print(output_of([*command, "--threads", "2", "--seconds", "300"], env=env))


@needs("wasm")
def test_the_page_knows_a_cat():
    media = SHARED / "media"
    model = SHARED / "models/core/mobilenet_v2_224_int8.tflite"
    with classify(model, media / "imagenet_labels.txt", media / "cat.jpg") as page:
        assert "Egyptian cat" in page.inner_text("#classes li:first-child")
        page.screenshot(path="build/dist-work/page.png")
