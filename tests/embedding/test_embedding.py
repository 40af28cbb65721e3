"""Redpoll as a folder of another CMake project, built by Clang with one model's operators."""

import re
import shutil

from harness.installed import shell
from harness.model import Node, Tensor, write_model
from harness.native import BUILD, ROOT
from harness.programs import DEMO_DIGITS, DEMO_MODEL, run_program

PROJECT = f"""
cmake_minimum_required(VERSION 3.18)
project(application C)
add_subdirectory("{ROOT}" redpoll)
add_executable(digits digits.c)
target_link_libraries(digits Redpoll::redpoll_static m)
add_executable(allocate allocate.c)
target_link_libraries(allocate Redpoll::tensorflowlite_c)
"""
ALLOCATE = """
#include "tensorflow/lite/c/c_api.h"
int main(int count, char **arguments) {
  TfLiteModel *model = TfLiteModelCreateFromFile(arguments[count - 1]);
  return TfLiteInterpreterAllocateTensors(TfLiteInterpreterCreate(model, NULL));
}
"""


def test_a_slim_build_within_another_project(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    (tmp_path / "allocate.c").write_text(ALLOCATE)
    shutil.copy(ROOT / "examples/digits/digits.c", tmp_path)
    operators = tmp_path / "needed.def"
    operators.write_text(run_program("operator_list", DEMO_MODEL).stdout)
    settings = [
        "-DCMAKE_C_COMPILER=clang",
        "-DREDPOLL_WERROR=ON",
        f"-DREDPOLL_OPERATORS={operators}",
        "-DREDPOLL_ISAS=avx2;neon;neondot",
    ]
    shell(["cmake", "-B", "out", *settings], tmp_path)
    shell("cmake --build out --parallel ${JOBS:-2}", tmp_path)

    timing = re.compile(r" +[\d.]+ us|instruction set \w+")
    printed = shell(["out/digits", DEMO_MODEL, DEMO_DIGITS], tmp_path)
    demo = run_program("digits", DEMO_MODEL, DEMO_DIGITS).stdout
    assert timing.sub("", printed) == timing.sub("", demo)
    fallback = shell(
        ["env", "REDPOLL_ISA=portable", "out/digits", DEMO_MODEL, DEMO_DIGITS], tmp_path
    )
    assert timing.sub("", fallback) == timing.sub("", demo)
    shell(["out/allocate", DEMO_MODEL], tmp_path)
    (tmp_path / "other.tflite").write_bytes(write_model(Node("SIN", [Tensor()], [Tensor()])))
    assert "unsupported operators: SIN" in shell("! out/allocate other.tflite 2>&1", tmp_path)
    slim, whole = (path / "libtensorflowlite_c.so" for path in (tmp_path / "out/redpoll", BUILD))
    symbols = [shell(["nm", library], tmp_path) for library in (slim, whole)]
    assert ["rp_op_sin" in table for table in symbols] == [False, True]
    for library, most_bytes in ((slim, 1_000_000), (whole, 4_000_000)):
        shell(["strip", "-o", "stripped", library], tmp_path)
        assert (tmp_path / "stripped").stat().st_size < most_bytes
    assert ["rp_translate" in table for table in symbols] == [False, True]

    # Another list takes effect in the next build, and brings in what its formulas name.
    gradient = tmp_path / "gradient.tflite"
    gradient.write_bytes(write_model(Node("SoftplusGrad", [Tensor(), Tensor()], [Tensor()])))
    operators.write_text(run_program("operator_list", gradient).stdout)
    shell("cmake --build out --parallel ${JOBS:-2} --target allocate", tmp_path)
    shell(["out/allocate", gradient], tmp_path)
