"""Runs each target's kernels, C tests, operators and command."""

import io
import re
import shutil
import subprocess

import generators  # noqa: F401
import numpy as np
import pytest
from dist.targets import NATIVE, ROOT, WORK
from harness.compare import Tolerance, assert_close
from harness.model import Graph, Node, Tensor, constant, feed, from_bytes, options, to_bytes, write_model
from harness.native import Interpreter, run
from harness.random_graph import GENERATORS, RandomGraph
from releases import DIGITS, LAUNCHERS, RUNNABLE, built, chosen, command, model_server, output_of

# Results of this machine's build are the reference, and only some targets fuse a product and a sum.
ROUNDING = Tolerance(steps=1, relative=2e-5)
TUNED = {"wasm": "simd128", "manylinux-aarch64": "neoni8mm", "musllinux-aarch64": "neondot", "manylinux-armv7": "neon"}
SHARED_TYPES = {"float32", "float64", "bool", "string", "complex64"} | {
    f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}


@pytest.mark.parametrize("name", chosen(RUNNABLE))
def test_the_kernel_checker_passes(name):
    # Under QEMU, `make test-arm` goes through the lesser instruction sets.
    is_emulated = "aarch64" in name or "armv7" in name
    report = output_of(built(name, "kernel_checker") + ["--best"] * is_emulated)
    assert re.search(rf"^{TUNED.get(name, 'sse4')} +ran\s*$", report, re.MULTILINE)


@pytest.mark.parametrize("name", chosen(LAUNCHERS))
def test_the_c_tests_pass(name, tmp_path):
    programs = {path.with_suffix("") for path in (WORK / name).glob("test_*.exe")}
    programs |= {path for path in (WORK / name / "tests/c").glob("test_*") if not path.suffix}
    assert len(programs) >= 12
    for program in sorted(programs):
        output_of(command(name, program), tmp_path)


def with_all_outputs(nodes):
    read = {tensor for node in nodes for tensor in node.inputs}
    return Graph(nodes, outputs=[t for node in nodes for t in node.outputs if t not in read])


def run_remotely(name, graph, folder):
    (folder / "model").write_bytes(write_model(graph))
    request = np.int32(len(graph.inputs)).tobytes()
    for tensor in graph.inputs:
        data = to_bytes(tensor.value, tensor.type)
        request += np.int32([tensor.value.ndim, *tensor.value.shape, len(data)]).tobytes() + data
    words = [*model_server(name), folder / "model", "1"]
    answer = io.BytesIO(subprocess.run(words, input=request, stdout=subprocess.PIPE, check=True).stdout)

    def numbers(count):
        return np.frombuffer(answer.read(4 * count), "i4").tolist()

    assert numbers(1) == [len(graph.outputs)]
    results = []
    for tensor in graph.outputs:
        *shape, size = numbers(numbers(2)[1] + 1)
        results.append(from_bytes(answer.read(size), tensor.type, tuple(shape)))
    return results


@pytest.mark.parametrize("part", range(4))
@pytest.mark.parametrize("name", chosen(RUNNABLE))
def test_generated_operators_give_this_machines_results(name, part, tmp_path):
    """Starting a process is most of the time, so operators share a model unless they have state."""
    operators, compared = sorted(GENERATORS)[part::4], 0
    stateless = [each for each in operators if "HASHTABLE" not in each and "VAR" not in each]
    batches = [stateless[first : first + 16] for first in range(0, len(stateless), 16)]
    for batch in batches + [[each] for each in operators if each not in stateless]:
        nodes = []
        for operator in batch:
            made = RandomGraph(f"{operator} 0")
            GENERATORS[operator](made, operator)
            own = with_all_outputs(made.nodes)
            if {tensor.type for tensor in own.inputs + own.outputs} <= SHARED_TYPES:
                nodes += made.nodes
                compared += 1
        graph = with_all_outputs(nodes)
        print(batch)
        for got, want in zip(run_remotely(name, graph, tmp_path), run(graph), strict=True):
            assert_close(got, want, ROUNDING)
    assert compared > 0.7 * len(operators)


@pytest.mark.parametrize("name", chosen(RUNNABLE))
def test_subnormal_numbers_survive_all_but_arithmetic(name, tmp_path):
    tiny = np.float32([1e-40, -1e-40, 3e-39, 0, -2e-45, 1, -1, 2e-40, 2e-40, 0, -0.0, np.inf] * 4)
    x, y = feed(tiny), feed(np.roll(tiny, 1))
    nodes = [Node(op, [x], [Tensor()]) for op in ("SIGN", "CEIL", "FLOOR", "ROUND", "RELU", "ABS", "NEG")]
    nodes += [Node(op, [x, y], [Tensor()]) for op in ("MAXIMUM", "MINIMUM")]
    nodes += [Node(op, [x, y], [Tensor("bool")]) for op in ("EQUAL", "NOT_EQUAL", "LESS", "GREATER_EQUAL")]
    nodes += [Node("CAST", [x], [Tensor("bool")])]
    table = feed(np.resize(np.float32([1e-40, -1e-40, 3e-39, 0, -2e-45, 2e-40, 5e-39]), (9, 20)))
    for axis in (constant(np.int32(0)), constant(np.int32(1))):
        nodes += [Node(op, [table, axis], [Tensor("int32")], options(table_name, outputType=2)) for op, table_name in (("ARG_MAX", "ArgMax"), ("ARG_MIN", "ArgMin"))]
        nodes += [Node(op, [table, axis], [Tensor()], options("Reducer")) for op in ("REDUCE_MAX", "REDUCE_MIN")]
    graph = with_all_outputs(nodes)
    for node, got, want in zip(nodes, run_remotely(name, graph, tmp_path), run(graph), strict=True):
        np.testing.assert_array_equal(got, want, node.op)


@pytest.mark.parametrize("name", chosen(LAUNCHERS))
def test_the_command_works_with_names_in_any_script(name, tmp_path):
    shutil.unpack_archive(NATIVE[name].archive, tmp_path)
    redpoll = command(name, tmp_path / NATIVE[name].stem / "bin/redpoll")
    shutil.copy(DIGITS, tmp_path / "чечётка.tflite")
    picture = np.random.default_rng(0).integers(-128, 128, (1, 8, 8, 1), "i1")
    (tmp_path / "紅雀").mkdir()
    np.save(tmp_path / "紅雀/é.npy", picture)
    (want,) = Interpreter(DIGITS.read_bytes())(picture)
    env = {"LC_ALL": "C.UTF-8"}
    for _ in range(2):
        words = ["run", "чечётка.tflite", "紅雀", "--threads", "2", "--weight-cache", "κρυφή"]
        output_of([*redpoll, *words, "--output-dir", "έξω/more"], tmp_path, env)
        (saved,) = (tmp_path / "έξω/more/é.npy").iterdir()
        np.testing.assert_array_equal(np.load(saved), want)
    assert (tmp_path / "κρυφή").exists()
    timed = output_of([*redpoll, "bench", "чечётка.tflite", "--runs", "3"], tmp_path, env)
    assert re.search(r"^fastest +0*\.?0*[1-9]", timed, re.MULTILINE)
    assert "ночь.tflite" in output_of([*redpoll, "inspect", "ночь.tflite"], tmp_path, env, status=3)


@pytest.mark.parametrize("name", chosen(["manylinux-x86_64", "musllinux-x86_64", "windows-x86_64"]))
def test_a_plugin_builds_against_the_archive_and_loads(name, tmp_path):
    shutil.unpack_archive(NATIVE[name].archive, tmp_path)
    prefix = tmp_path / NATIVE[name].stem
    env = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"), "ZIG_GLOBAL_CACHE_DIR": str(WORK / "zig-cache")}
    flags = output_of(["pkg-config", "--cflags", "--libs", "redpoll-plugin"], env=env).split()
    compiler = "cc" if "manylinux" in name else WORK / name / "zig/cc"
    source = ROOT / "examples/custom_op/split_words.c"
    output_of([compiler, "-shared", "-fPIC", source, *flags, "-o", "words.dll"], tmp_path, env)
    (tmp_path / "words.dll").rename(tmp_path / "слова.dll")
    node = Node("SplitWords", [feed(np.array([b""], object))], [Tensor("string"), Tensor("int32")])
    (tmp_path / "model").write_bytes(write_model(node))
    np.save(tmp_path / "texts.npy", np.array([b"lesser redpoll"]))
    words = [*command(name, prefix / "bin/redpoll"), "run", "model", "texts.npy", "--ops", "слова.dll"]
    assert re.search(r"lesser\W+redpoll", output_of(words, tmp_path, {"LC_ALL": "C.UTF-8"}))
