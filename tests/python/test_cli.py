"""The redpoll command, run as a user runs it."""

import os
import random
import re
import resource
import signal
import struct

import numpy as np
import pytest
from harness.command import (
    BAD_INPUT,
    BAD_MODEL,
    BAD_USAGE,
    RUN_FAILURE,
    SYSTEM_FAILURE,
    UNSUPPORTED_MODEL,
    constants,
    identity,
    model,
    npy_bytes,
    passing,
    redpoll,
    refusal,
    renamed,
    save,
)
from harness.model import Graph, Node, Quant, Tensor, constant, feed, options
from harness.programs import DEMO_DIGITS, DEMO_MODEL, run_program
from numpy.testing import assert_array_equal

pytestmark = pytest.mark.usefixtures("in_empty_folder")
NUMERIC_TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def npy_with_header(text, data=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode() + data


def look_up(table=(10.0, 20.0, 30.0), indices=(0,)):
    return Node("GATHER", [constant(table), feed(indices)], [Tensor()], options("Gather"))


def of_any_size(type_name, rank):
    return model(passing(Tensor(type_name, (-1,) * rank)))


def passed_through(type_name, data, rank=2):
    redpoll("run", of_any_size(type_name, rank), save("in.npy", data), "--output-dir", "out")
    return np.load("out/0_t0.npy")


def test_help_and_version():
    assert re.fullmatch(r"redpoll \d+\.\d+\.\d+\n", redpoll("--version"))
    assert "redpoll run model.tflite" in redpoll("--help")
    assert "--output-dir DIR" in redpoll("run", "--help")
    assert "--output-dir" not in redpoll("bench", "-h")
    assert refusal(BAD_USAGE) == redpoll("--help")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fly", 'no command "fly"'),
        ("run", "no model is given"),
        ("run m --runs 3", "no option --runs"),
        ("run m --threads", "--threads needs a value"),
        ("run m --threads 0", '--threads is "0"'),
        ("run m --threads=257", '--threads is "257"'),
        ("bench m --runs 2x", '--runs is "2x"'),
        ("bench m --seconds nan", '--seconds is "nan"'),
        ("run m --size 3x", '--size is "3x"'),
        ("run m --mean 1,,2", '--mean is "1,,2"'),
        ("run m --std 1,0,1", "give no zero"),
        ("run m --threshold half", '--threshold is "half"'),
        ("inspect m --fused", "--fused needs --graph"),
        ("bench m --use_gpu=maybe", "give true or false"),
        ("bench m --profile=1", "--profile takes no value"),
        ("bench m --runs 1 --seconds 1", "not both"),
    ],
)
def test_a_wrong_command_line(words, message):
    assert message in refusal(BAD_USAGE, *words.split())


def test_run_reads_a_digit():
    label, *pixels = np.loadtxt(DEMO_DIGITS, int)[0]
    picture = np.rint(np.reshape(pixels, (1, 8, 8, 1)) * 255 / 16 - 128).astype("i1")
    heading, values = redpoll(
        "run", DEMO_MODEL, save("a b é.npy", picture), "--threads=2"
    ).splitlines()
    assert heading.endswith(": int8 [1, 10], scale 0.00390625, zero point -128")
    assert np.argmax([int(value) for value in values.split()]) == label


def test_run_resizes_and_prints_the_leading_values():
    path = save("in.npy", np.int32([[2, 0, 1]] * 6))
    printed = redpoll("run", model(look_up()), path, "--input_layer_shape=-1,3")
    assert printed == "t2: float32 [6, 3]\n  " + "30 10 20 " * 5 + "30 ... (2 more)\n"


@pytest.mark.parametrize("command", ["run", "bench", "verify"])
@pytest.mark.parametrize("shape", [(1, 5, 3), (1, 3, 4), (1, 4, 3, 1), (12,)])
def test_only_free_dimensions_follow_an_array(command, shape):
    path, wrong = model(passing(Tensor(shape=(-1, 4, 3)))), save("in.npy", np.ones(shape, "f4"))
    words = [command, path, *["--runs=1"] * (command == "bench")]
    complaint, advice = refusal(BAD_INPUT, *words, wrong).splitlines()
    assert complaint.endswith(f'it has shape {list(shape)}, but input "t0" takes [?, 4, 3]')
    asking = advice.partition(" add ")[2].split()
    redpoll(*words, wrong, *asking)
    for fitting in [(7, 4, 3), (4, 3)]:
        redpoll(*words, save("fits.npy", np.ones(fitting, "f4")))
        assert f"takes {list(shape)}" in refusal(BAD_INPUT, *words, "fits.npy", *asking)


@pytest.mark.parametrize(
    ("tensor", "text"),
    [
        (constant([True, False]), "true false"),
        (constant([2**64 - 1], "uint64"), "18446744073709551615"),
        (constant([-(2**63)], "int64"), "-9223372036854775808"),
        (constant([-8, 7, -1], "int4"), "-8 7 -1"),
        (constant([1 - 2j], "complex64"), "1-2j"),
        (constant([-1.5, 2**-24, np.inf, np.nan], "float16"), "-1.5 5.96046e-08 inf nan"),
        (constant([b"", "é".encode(), b"x" * 201]), f'"" "é" "{"x" * 200}"...'),
        (constant([-3], "int8", Quant(0.5, 1)), "-3"),
    ],
)
def test_run_prints_each_type(tensor, text):
    assert redpoll("run", model(constants(tensor))).splitlines()[1] == f"  {text}"


def test_inputs_go_by_name_first_and_then_by_position():
    path = model(identity("bool"), {"three": identity("int32", "int32", "int32")})
    a, b, c = (save(name, np.int32(i)) for i, name in enumerate(["a.npy", "-b.npy", "k=c.npy"]))
    printed = redpoll("run", path, "--signature", "three", c, f"x0={a}", "--", b)
    assert printed == "y0: int32 [1]\n  0\ny1: int32 [1]\n  2\ny2: int32 [1]\n  1\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.npy", 'no file is given for input "t1"\n.*2 inputs\n  t0: int32 \\[1\\]\n  t1: bool'),
        ("t0=a.npy t1=a.npy b.npy", "no input is left for b.npy"),
        ("t0=a.npy t0=a.npy", 'input "t0" is given twice'),
        ("t9=a.npy", 'there is no input "t9"'),
        ("--signature other", 'no signature "other"; it has none'),
    ],
)
def test_inputs_that_do_not_add_up(words, message):
    assert re.search(
        message, refusal(BAD_USAGE, "run", model(identity("int32", "bool")), *words.split())
    )


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", NUMERIC_TYPES)
def test_npy_of_each_type_and_byte_order(code, order):
    want = (np.arange(-5, 7).reshape(3, 4) * (37 + 2j if code[0] == "c" else 37)).astype(code)
    got = passed_through(want.dtype.name, want.astype(order + code))
    assert_array_equal(got, want, strict=True)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(), (5,), (2, 0, 3), (2, 3, 1, 4), (300, 200)])
def test_npy_of_each_version_order_and_shape(version, order, shape):
    want = np.arange(np.prod(shape), dtype="f4").reshape(shape)
    got = passed_through("float32", npy_bytes(np.asarray(want, order=order), version), len(shape))
    assert_array_equal(got, want, strict=True)


@pytest.mark.parametrize("dtype", ["S", "<U5", ">U5"])
def test_npy_of_strings(dtype):
    text = np.array([["", "a\0b", "é"], ["€ 5", "🐦🐦🐦🐦🐦", "z"]])
    want = np.char.encode(text, "utf-8")
    stored = np.asfortranarray(want if dtype == "S" else text.astype(dtype))
    assert passed_through("string", stored).tolist() == want.tolist()


def test_npy_from_python_2_and_other_writers():
    header = '{"shape":(1L,2L),"fortran_order":False,"descr":"=u1"}'
    assert passed_through("uint8", npy_with_header(header, b"\7\10")).tolist() == [[7, 8]]


def test_npy_from_a_pipe():
    reader, writer = os.pipe()
    os.write(writer, npy_bytes(np.int32([1])))
    os.close(writer)
    printed = redpoll("run", model(look_up()), "/dev/stdin", stdin=reader)
    os.close(reader)
    assert printed.endswith("  20\n")


def header_with(descr="<f4", shape="(1,)"):
    return npy_with_header(f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}")


BAD_FILES = {
    "it is not a .npy file": b"1, 2, 3, 4, 5\n",
    "zip archive": b"PK\3\4",
    "version 4 is not supported": b"\x93NUMPY\4\0",
    "its header has 0 of 4294967295 bytes": b"\x93NUMPY\2\0\xff\xff\xff\xff",
    "its data has 11 of 12 bytes": npy_bytes(np.zeros(3, "f4"))[:-1],
    "its data has 0 of 8589934588 bytes": header_with(shape="(2147483647,)"),
    "more elements than": header_with(shape="(65536, 0, 99999999999999999999999)"),
    "more dimensions than": npy_bytes(np.zeros([1] * 13, "f4")),
    "header is malformed": header_with(shape="(-1,)"),
    "pickled Python objects": npy_bytes(np.array([None])),
    "records with named fields": npy_bytes(np.zeros(1, "f4,f4")),
    "no model takes its type, '<M8[s]'": npy_bytes(np.zeros(1, "M8[s]")),
    "holds 0xffffffff, which is no character": header_with("<U1") + b"\xff" * 4,
    'it holds complex64, but input "t0" takes float32': npy_bytes(np.zeros(1, "c8")),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_input_file(message):
    said = refusal(BAD_INPUT, "run", model(identity("float32")), save("in.npy", BAD_FILES[message]))
    assert said.startswith("redpoll: in.npy: ")
    assert message in said


def test_an_input_that_is_missing_or_an_empty_folder():
    path = model(identity("float32"))
    assert "absent.npy: No such file" in refusal(BAD_INPUT, "run", path, "absent.npy")
    os.mkdir("empty")
    assert "empty: there are no files" in refusal(BAD_INPUT, "run", path, "empty")


def test_a_damaged_npy_file_is_read_or_refused():
    whole = npy_bytes(np.zeros((2, 3), ">f4", "F"))
    path, chooser = of_any_size("float32", 2), random.Random(1)
    for length in [*range(14), 60, 127, 128, len(whole) - 1]:
        assert "in.npy: " in refusal(BAD_INPUT, "run", path, save("in.npy", whole[:length]))
    for at in range(6, 72):
        damaged = whole[:at] + bytes([chooser.choice(b"\0\xff'(),019SU}")]) + whole[at + 1 :]
        done = run_program("redpoll", "run", path, save("in.npy", damaged))
        assert done.returncode in (0, BAD_INPUT), damaged


def test_a_shape_that_the_model_cannot_take_is_named():
    pack = Node("PACK", [feed([1.0]), feed([1.0])], [Tensor()], options("Pack", valuesCount=2))
    files = save("a.npy", np.float32([1])), save("b.npy", np.float32([1, 2]))
    said = refusal(BAD_INPUT, "run", model(pack), *files, "--input_layer_shape=1:2")
    assert "node 0 (PACK)" in said
    assert 'b.npy has shape [2], where the model has [1] for input "t1"' in said


def test_each_failure_of_a_model_has_its_exit_code():
    assert "absent.tflite: " in refusal(BAD_MODEL, "run", "absent.tflite")
    assert "not a TensorFlow Lite model" in refusal(BAD_MODEL, "bench", save("x", b"<html></html>"))
    assert "Mystery" in refusal(UNSUPPORTED_MODEL, "run", model(Node("Mystery", [], [Tensor()])))
    assert "index 7" in refusal(RUN_FAILURE, "run", model(look_up()), save("i.npy", np.int32([7])))
    assert "sse9" in refusal(BAD_USAGE, "bench", model(look_up()), env={"REDPOLL_ISA": "sse9"})


def test_names_and_strings_put_no_control_characters_on_the_terminal():
    raw = b"\x1b[2J\r\n\x7f\xc2\x9b\xff\xe2\x80\xae\xc0\x9b\xc3\xa9\xe2"
    shown = r"\x1b[2J\x0d\x0a\x7f\xc2\x9b\xff\xe2\x80\xae\xc0\x9bé\xe2"
    printed = redpoll("run", renamed(constants(constant([raw])), raw))
    assert printed == f'{shown}: string [1]\n  "{shown}"\n'
    path = renamed(identity("float32"), raw)
    assert refusal(BAD_USAGE, "run", path).count(shown) == 2
    assert shown in redpoll("bench", path, "--runs", 1)
    assert r"\x1b[2J" in refusal(UNSUPPORTED_MODEL, "run", model(Node("\x1b[2J", [], [Tensor()])))


@pytest.mark.parametrize("type_name", ["bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_floats_that_numpy_lacks_are_saved_as_float32(type_name):
    tensor = constant([0], type_name)
    bits = np.arange(256**tensor.value.itemsize, dtype=f"u{tensor.value.itemsize}")
    tensor = constant(bits.view(tensor.value.dtype), type_name)
    redpoll("run", model(constants(tensor)), "--output-dir", "out")
    assert_array_equal(np.load("out/0_t0.npy"), tensor.value.astype("f4"), strict=True)


@pytest.mark.parametrize(("name", "low"), [("int4", -8), ("uint4", 12), ("int2", -2)])
def test_packed_integers_are_saved_as_int8(name, low):
    want = np.int8([3, 0, 1, 2, 3]) + np.int8(low)
    redpoll("run", model(constants(constant(want, name))), "--output-dir", "out")
    assert_array_equal(np.load("out/0_t0.npy"), want, strict=True)


def test_a_name_cannot_lead_out_of_the_output_folder():
    redpoll("run", renamed(constants(constant([1])), "../up:0"), "--output-dir", "deep/er")
    assert (os.listdir("deep"), os.listdir("deep/er")) == (["er"], ["0____up_0.npy"])


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def test_a_failure_leaves_existing_outputs_as_they_were(tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.glob("out/*") if path.is_file()}

    os.mkdir("out")
    save("out/0_t0.npy", b"precious")
    path = model(constants(constant([1]), constant(np.zeros(1000))))
    words = "run", path, "--output-dir", "out"
    assert "1_t1.npy: File too large" in refusal(SYSTEM_FAILURE, *words, preexec_fn=limit_file_size)
    assert contents() == {"0_t0.npy": b"precious"}
    os.mkdir("out/1_t1.npy")
    assert "1_t1.npy: Is a directory" in refusal(SYSTEM_FAILURE, *words)
    assert contents() == {"0_t0.npy": b"precious"}
    os.rmdir("out/1_t1.npy")
    redpoll(*words)
    assert np.load("out/0_t0.npy").tolist() == [1]


def test_results_that_cannot_be_written_are_a_failure():
    path = model(constants(constant([1])))
    assert "Not a directory" in refusal(SYSTEM_FAILURE, "run", path, "--output-dir", path)
    with open(path, "rb") as read_only:
        assert "cannot write the results" in refusal(SYSTEM_FAILURE, "run", path, stdout=read_only)


def figures(printed):
    return dict(re.findall(r"^(\S+(?: \S+)?)  +(\S+)", printed, re.MULTILINE))


def test_bench_reports_ordered_times():
    words = "bench", DEMO_MODEL, "--runs", 50, "--threads", 2
    found = figures(redpoll(*words, env={"REDPOLL_ISA": "portable"}))
    assert (found["timed calls"], found["threads"], found["instruction set"]) == (
        "50",
        "2",
        "portable",
    )
    labels = "fastest", "median", "90th percentile", "99th percentile", "slowest"
    times = [float(found[label]) for label in labels]
    assert times == sorted(times)
    assert min(times[0], float(found["start-up"]), float(found["first call"])) > 0


def test_bench_runs_for_the_time_given():
    began = os.times().elapsed
    found = figures(redpoll("bench", model(look_up()), "--seconds", 0.2))
    assert os.times().elapsed - began >= 0.19
    assert int(found["timed calls"]) > 1


def test_bench_profiles_each_node():
    first = look_up()
    second = Node("PACK", first.outputs * 2, [Tensor()], options("Pack", valuesCount=2))
    path = model(identity("bool"), {"both": Graph([first, second])})
    printed = redpoll("bench", path, "--signature=both", "--runs=5", "--profile")
    rows = [row.split() for row in printed.split("operator\n")[1].splitlines()]
    assert [[*row[:3], row[7]] for row in rows] == [
        ["1", "0", "1", "GATHER"],
        ["1", "1", "1", "PACK"],
    ]
    assert 0 < sum(float(row[4].rstrip("%")) for row in rows) <= 100


def test_bench_makes_up_valid_indices_and_values_of_any_type():
    assert "[500]" in redpoll("bench", model(look_up([1.0], [0] * 500)), "--runs", 1)
    names = [np.dtype(code).name for code in NUMERIC_TYPES] + ["string", "int4", "bfloat16"]
    assert redpoll("bench", model(identity(*names)), "--runs", 1).count("input  ") == len(names)


def test_bench_takes_real_inputs():
    node = look_up()
    node.inputs[1].shape = (-1,)
    path = model(node)
    assert "int32 [2]" in redpoll("bench", path, save("in.npy", np.int32([2, 1])), "--runs", 1)
    assert "index 3" in refusal(RUN_FAILURE, "bench", path, save("in.npy", np.int32([3])))
