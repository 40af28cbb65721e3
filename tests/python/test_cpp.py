"""The C++ headers of an installed Redpoll."""

import pytest
from harness.installed import environment, install, shell
from harness.model import Graph, Node, Tensor, constant, options, write_model
from harness.native import ROOT
from test_serving import difference

STRICT = "-Wall -Wextra -Wshadow -Werror"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed") / "prefix")


def test_a_program(prefix, tmp_path):
    words = [Tensor("string", (3,)), constant([2, 1, 0])]
    models = {
        "subtract": difference(),
        "sums": write_model(Node("Sums", [Tensor(shape=(1, 1, 5, 1))], [Tensor()])),
        "reverse": write_model(
            Graph([Node("GATHER", words, [Tensor("string")], options("Gather"))])
        ),
    }
    for name, data in models.items():
        (tmp_path / f"{name}.tflite").write_bytes(data)
    source, flags = (
        ROOT / "tests/cpp/interpreter_test.cc",
        "pkg-config --cflags --libs redpoll-tflite",
    )
    shell(
        f"c++ -std=c++11 {STRICT} -fno-exceptions {source} $({flags})",
        tmp_path,
        environment(prefix),
    )
    printed = shell(["./a.out"], tmp_path, {"ASAN_OPTIONS": ""})
    assert "t2: FLOAT32 [2, 2], 16 bytes\nNode      0 SUB" in printed


def test_every_header_is_there_under_both_prefixes(prefix, tmp_path):
    folder = prefix / "include/redpoll/compat"
    old, new = (
        {path.relative_to(folder / start) for path in (folder / start).rglob("*.h")}
        for start in ("tensorflow/lite", "tflite")
    )
    assert old == new
    (tmp_path / "all.cc").write_text(
        "".join(f'#include "tensorflow/lite/{n}"\n' for n in sorted(old))
    )
    shell(f"c++ -std=c++20 {STRICT} -fsyntax-only -I{folder} all.cc", tmp_path)
