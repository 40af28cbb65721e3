"""Holds the models of `make torch-models` against what PyTorch gave, and runs the examples."""

import sys

import numpy as np
import pytest
from harness.compare import Tolerance, assert_close
from harness.installed import install_python_package, shell
from harness.native import ROOT
from language_inputs import is_cache, step_inputs

FOLDER, EXAMPLES = ROOT / "build/torch-models", ROOT / "examples/pytorch"
CLOSE = Tolerance(relative=1e-4, floor=0)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_python_package(tmp_path_factory.mktemp("package") / "site")


@pytest.fixture(scope="module")
def load(site):
    sys.path.insert(0, str(site))
    import redpoll

    return lambda name, threads=2: redpoll.load(FOLDER / f"{name}.tflite", threads=threads)


def reference(name):
    return np.load(FOLDER / "pytorch" / f"{name}.npz")


@pytest.mark.parametrize("name", ["resnet18", "vit_base", "minilm", "whisper_tiny"])
def test_every_signature_matches_pytorch(load, name):
    model, want = load(f"{name}_fp32"), reference(name)
    for signature in model.signatures:
        (output,) = model.outputs(signature)
        got = model({key: want[key] for key in model.inputs(signature)}, signature=signature)
        assert_close(got, want[output], CLOSE)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ["smollm2", "smollm2_fused"])
def test_greedy_decoding_gives_pytorchs_tokens(load, name, threads):
    model, want = load(f"{name}_fp32", threads), reference(name)
    prefill = next(signature for signature in model.signatures if signature != "decode")
    shapes = {s: {n: info.shape for n, info in model.inputs(s).items()} for s in model.signatures}
    model.bind({n: np.zeros(shape, "f4") for n, shape in shapes["decode"].items() if is_cache(n)})
    *known, token = want["prompt_ids"].tolist()
    model(step_inputs(shapes[prefill], known, 0), signature=prefill)
    for step, wanted in enumerate(want["greedy_ids"]):
        logits = model(
            step_inputs(shapes["decode"], [token], len(known) + step), signature="decode"
        )
        if step == 0:
            assert_close(logits.ravel(), want["first_logits"], CLOSE)
        token = logits.argmax()
        assert token == wanted, f"token {step}"


def run_example(site, script, model, *arguments):
    tokenizer = FOLDER / f"{model.partition('_')[0]}.tokenizer.json"
    command = [ROOT / "build/venv-torch/bin/python", EXAMPLES / script, FOLDER / f"{model}.tflite"]
    return shell([*command, tokenizer, *arguments], ROOT, {"PYTHONPATH": str(site)})


def test_the_example_generates_pytorchs_text(site):
    want = reference("smollm2")
    prompt = str(want["prompt"]).split("user\n")[1].partition("<|im_end|>")[0]
    printed = run_example(site, "generate.py", "smollm2_fp32", prompt, "--tokens=32")
    assert printed == f"{want['greedy_text']}\n"


@pytest.mark.parametrize("variant", ["fp32", "dynamic_int8", "int4"])
def test_the_example_searches_by_meaning(site, variant):
    arguments = EXAMPLES / "sentences.txt", "How do I bake bread?", "--top=1"
    assert "Knead the dough" in run_example(site, "search.py", f"minilm_{variant}", *arguments)
