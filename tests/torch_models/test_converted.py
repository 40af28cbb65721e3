"""Holds the models of `make torch-models` against what PyTorch gave, and runs the examples."""

import sys

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from cut_cases import run_in_litert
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

    def load(source, threads=2):
        is_name = isinstance(source, str)
        return redpoll.load(FOLDER / f"{source}.tflite" if is_name else source, threads=threads)

    return load


def reference(name):
    return np.load(FOLDER / "pytorch" / f"{name}.npz")


@pytest.mark.parametrize("name", ["resnet18", "vit_base", "minilm", "whisper_tiny"])
def test_every_signature_matches_pytorch(load, name):
    model, want = load(f"{name}_fp32"), reference(name)
    for signature in model.signatures:
        (output,) = model.outputs(signature)
        got = model({key: want[key] for key in model.inputs(signature)}, signature=signature)
        assert_close(got, want[output], CLOSE)


def logits_along(want, shapes, call):
    """A row for each of PyTorch's greedy tokens, given those before it."""
    *known, last = want["prompt_ids"].tolist()
    prefill = next(signature for signature in shapes if signature != "decode")
    call(prefill, step_inputs(shapes[prefill], known, 0))
    tokens = enumerate([last, *want["greedy_ids"][:-1].tolist()], len(known))
    return np.stack(
        [call("decode", step_inputs(shapes["decode"], [t], at)).flatten() for at, t in tokens]
    )


def empty_caches(shapes):
    return {name: np.zeros(dims, "f4") for name, dims in shapes["decode"].items() if is_cache(name)}


def redpoll_logits(model, want):
    shapes = {s: {n: info.shape for n, info in model.inputs(s).items()} for s in model.signatures}
    model.bind(empty_caches(shapes))
    return logits_along(want, shapes, lambda signature, inputs: model(inputs, signature=signature))


def nudged(name, seed):
    """The file, with random last bits in its float vectors, which are the norms' weights."""
    contents, rng = bytearray((FOLDER / f"{name}.tflite").read_bytes()), np.random.default_rng(seed)
    model = schema.Model.GetRootAs(contents)
    graph = model.Subgraphs(0)
    vectors = {
        tensor.Buffer()
        for tensor in map(graph.Tensors, range(graph.TensorsLength()))
        if tensor.Type() == schema.TensorType.FLOAT32 and tensor.ShapeLength() == 1
    }
    for buffer in map(model.Buffers, sorted(vectors)):
        words = np.frombuffer(contents, "i4", buffer.Size() // 4, buffer.Offset())
        words ^= rng.integers(0, 2, words.size, "i4")
    return bytes(contents)


def litert_logits(contents, want):
    interpreter = Interpreter(model_content=contents, num_threads=2)
    runners = {s: interpreter.get_signature_runner(s) for s in interpreter.get_signature_list()}
    shapes = {
        s: {n: d["shape"] for n, d in r.get_input_details().items()} for s, r in runners.items()
    }
    caches = empty_caches(shapes)

    def call(signature, inputs):
        outputs = runners[signature](**inputs, **caches)
        caches.update({name: outputs[name] for name in caches})
        return outputs.get("logits")

    return logits_along(want, shapes, call)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ["smollm2", "smollm2_fused"])
def test_greedy_decoding_gives_pytorchs_tokens(load, name, threads):
    want = reference(name)
    logits = redpoll_logits(load(f"{name}_fp32", threads), want)
    assert_close(logits[0], want["first_logits"], CLOSE)
    assert logits.argmax(axis=1).tolist() == want["greedy_ids"].tolist()


@pytest.mark.parametrize("variant", ["dynamic_int8", "int4"])
@pytest.mark.parametrize("name", ["smollm2", "smollm2_fused"])
def test_quantising_costs_what_it_costs_in_litert(load, name, variant):
    """One rounding changes all that follows it, so one run says little. A mean says more."""
    want, quantised = reference(name), f"{name}_{variant}"
    exact, errors = redpoll_logits(load(f"{name}_fp32"), want), []
    for seed in range(8):
        contents = nudged(quantised, seed)
        runs = redpoll_logits(load(contents), want), litert_logits(contents, want)
        errors.append([abs(logits - exact).mean() for logits in runs])
    ours, theirs = np.mean(errors, axis=0)
    print(f"{quantised}: mean error {ours:.3f}, and {theirs:.3f} in LiteRT; each run:")
    print(np.transpose(errors).round(2))
    assert ours <= 1.1 * theirs


@pytest.mark.parametrize("variant", ["dynamic_int8", "int4"])
@pytest.mark.parametrize("name", ["smollm2", "smollm2_fused"])
def test_each_layer_is_close_to_xnnpacks(load, name, variant):
    """record.py allows a layer about a tenth. A flipped rounding costs far less."""
    errors = []
    for path in sorted((FOLDER / f"layers/{name}_{variant}").glob("*.tflite")):
        case, model = (
            np.load(path.with_suffix(".npz")),
            load(path),
        )
        inputs = [case[f"in_{i}"] for i in range(len(model.inputs()))]
        ours = model(*inputs)
        ours = ours.values() if isinstance(ours, dict) else [ours]
        for got, want in zip(ours, run_in_litert(path.read_bytes(), inputs), strict=True):
            if want.dtype.kind == "f" and 0 < abs(want).max() < 1e30:
                errors.append(abs(got - want).mean() / abs(want).mean())
            else:
                np.testing.assert_array_equal(got, want)
    print(f"{name}_{variant}: median {np.median(errors):.1e}, worst {max(errors):.1e}")
    assert np.median(errors) <= 1e-5
    assert max(errors) <= 1e-2


def run_example(site, script, model, *arguments):
    tokenizer = FOLDER / f"{model.partition('_')[0]}.tokenizer.json"
    command = [ROOT / "build/venv-torch/bin/python", EXAMPLES / script, FOLDER / f"{model}.tflite"]
    return shell([*command, tokenizer, *arguments], ROOT, {"PYTHONPATH": str(site)})


@pytest.mark.parametrize("variant", ["fp32", "dynamic_int8", "int4"])
def test_the_example_searches_by_meaning(site, variant):
    arguments = EXAMPLES / "sentences.txt", "How do I bake bread?", "--top=1"
    assert "Knead the dough" in run_example(site, "search.py", f"minilm_{variant}", *arguments)
