"""An installed Redpoll, used from outside the checkout: pkg-config, CMake and `--ops`."""

import re
import shutil

import numpy as np
import pytest
from harness.installed import EXAMPLE, build_plugin, environment, install, shell
from harness.model import Graph, Node, Tensor, write_model
from harness.native import BUILD, ROOT
from harness.programs import DEMO_DIGITS, DEMO_MODEL, run_program

SYSTEM_FAILURE, BAD_USAGE, UNSUPPORTED_MODEL = 1, 2, 4
DEMO_SOURCE = ROOT / "examples/digits/digits.c"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed") / "prefix")


@pytest.fixture(scope="module")
def plugins(prefix, tmp_path_factory):
    """The example, and a copy whose operator has another name."""
    folder = tmp_path_factory.mktemp("plugins")
    first, second = EXAMPLE / "split_words.c", folder / "split_again.c"
    second.write_text(first.read_text().replace('"SplitWords"', '"SplitAgain"'))
    return [build_plugin(source, folder, prefix) for source in (first, second)]


def splitting(folder, **separators):
    """The model and input for `redpoll run`: each named operator splits what the last one made."""
    nodes, words = [], Tensor("string", (-1,))
    for name, chosen in separators.items():
        outputs = [Tensor("string"), Tensor("int32")]
        nodes.append(Node(name, [words], outputs, {"separators": chosen}))
        words = outputs[0]
    (folder / "model.tflite").write_bytes(write_model(Graph(nodes, outputs=[words])))
    np.save(folder / "texts.npy", ["a,b c", "d"])
    return folder / "model.tflite", folder / "texts.npy"


def words_in(printed):
    return re.findall(r'"(.*?)"', printed)


def test_what_is_installed(prefix):
    names = {path.name for path in prefix.rglob("*") if path.is_file()}
    libraries = {"libredpoll.so", "libredpoll.a", "libredpoll_plugin.a", "libredpoll_ops.so"}
    assert libraries | {"libtensorflowlite_c.so", "redpoll.h", "op.h", "types.h"} <= names
    assert {"LICENSE", "NOTICE"} <= names
    assert not any(name.endswith(".py") for name in names)
    for path in [*prefix.rglob("*.pc"), *prefix.rglob("*.cmake")]:
        assert str(ROOT) not in path.read_text()
        assert str(BUILD) not in path.read_text()
    version = shell("pkg-config --modversion redpoll", prefix, environment(prefix))
    assert shell("bin/redpoll --version", prefix) == f"redpoll {version}"


@pytest.mark.parametrize(
    "libraries",
    [
        "$(pkg-config --libs redpoll)",
        "$(pkg-config --static --libs redpoll | sed s/-lredpoll/-l:libredpoll.a/)",
    ],
    ids=["shared", "static"],
)
def test_a_program_builds_with_pkg_config(prefix, tmp_path, libraries):
    shutil.copy(DEMO_SOURCE, tmp_path)
    env = environment(prefix)
    shell(f"cc digits.c $(pkg-config --cflags redpoll) {libraries} -lm -o digits", tmp_path, env)
    printed = shell(["./digits", DEMO_MODEL, DEMO_DIGITS], tmp_path, env)
    assert_like_the_demo(printed)


def assert_like_the_demo(printed):
    demo = run_program("digits", DEMO_MODEL, DEMO_DIGITS).stdout
    timing = re.compile(r" +[\d.]+ us")
    assert timing.sub("", printed) == timing.sub("", demo)


def test_programs_and_a_plugin_build_with_cmake(prefix, tmp_path):
    project = shutil.copytree(EXAMPLE, tmp_path / "project")
    shutil.copy(DEMO_SOURCE, project)
    with open(project / "CMakeLists.txt", "a") as file:
        for library in ("redpoll", "redpoll_static"):
            print(f"add_executable(with_{library} digits.c)", file=file)
            print(f"target_link_libraries(with_{library} Redpoll::{library} m)", file=file)
    shell(["cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}"], project)
    shell("cmake --build out", project)
    for program in ("out/with_redpoll", "out/with_redpoll_static"):
        assert_like_the_demo(shell([program, DEMO_MODEL, DEMO_DIGITS], project))
    files = splitting(tmp_path, SplitWords=" ")
    command = [prefix / "bin/redpoll", "run", *files, "--ops", "out/libsplit_words.so"]
    assert words_in(shell(command, project)) == ["a,b", "c", "d"]


def test_ops_may_be_repeated(plugins, tmp_path):
    files = splitting(tmp_path, SplitWords=" ", SplitAgain=",")
    both = ["--ops", plugins[0].name, f"--ops={plugins[1]}"]
    done = run_program("redpoll", "run", *files, *both, cwd=plugins[0].parent)
    assert (words_in(done.stdout), done.stderr) == (["a", "b", "c", "d"], "")
    done = run_program("redpoll", "run", *files, "--ops", plugins[0])
    assert done.returncode == UNSUPPORTED_MODEL
    assert "SplitAgain" in done.stderr


def test_bench_takes_ops(plugins, tmp_path):
    model, _ = splitting(tmp_path, SplitWords=" ")
    done = run_program("redpoll", "bench", model, "--ops", plugins[0], "--runs=2", "--profile")
    assert done.returncode == 0
    assert re.search(r"% .* SplitWords$", done.stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("paths", "code", "message"),
    [
        (["absent.so"], SYSTEM_FAILURE, "absent.so: No such file"),
        ([""], SYSTEM_FAILURE, "No such file"),
        ([DEMO_MODEL], SYSTEM_FAILURE, "invalid ELF header"),
        ([BUILD / "libtensorflowlite_c.so"], BAD_USAGE, "build it with RP_PLUGIN"),
        ([BUILD / "libredpoll_ops.so"] * 65, BAD_USAGE, "more than 64 times"),
    ],
)
def test_a_wrong_plugin(tmp_path, paths, code, message):
    done = run_program("redpoll", "run", DEMO_MODEL, *(f"--ops={p}" for p in paths), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (code, "")
    assert message in done.stderr


TFLITE_PROGRAM = """
#include <stdio.h>
#include "PREFIX/c/c_api.h"
#include "PREFIX/c/c_api_experimental.h"
#include "PREFIX/c/c_api_opaque.h"
#include "PREFIX/core/c/common.h"
#include "PREFIX/builtin_ops.h"
#include "PREFIX/delegates/external/external_delegate.h"
#include "PREFIX/delegates/gpu/delegate_options.h"
#include "PREFIX/delegates/xnnpack/xnnpack_delegate.h"

int main(int count, char **arguments) {
  TfLiteModel *model = TfLiteModelCreateFromFile(arguments[count - 1]);
  TfLiteInterpreter *interpreter = TfLiteInterpreterCreate(model, NULL);
  printf("%zu", TfLiteInterpreterGetInputTensor(interpreter, 0)->bytes);
  TfLiteInterpreterDelete(interpreter);
  TfLiteModelDelete(model);
}
"""


@pytest.mark.parametrize("include_prefix", ["tflite", "tensorflow/lite"])
def test_a_tensorflow_lite_program_builds_with_our_headers(prefix, tmp_path, include_prefix):
    (tmp_path / "main.c").write_text(TFLITE_PROGRAM.replace("PREFIX", include_prefix))
    line = "cc -std=c99 -Wall -Wextra -Werror main.c $(pkg-config --cflags --libs redpoll-tflite)"
    shell(line, tmp_path, environment(prefix))
    assert shell(["./a.out", DEMO_MODEL], tmp_path) == "64"


def test_the_libraries_export_just_what_their_headers_declare(prefix):
    def exported(name):
        table = shell(["nm", "-D", "--defined-only", next(prefix.rglob(name))], prefix)
        return set(re.findall(r" [^A] (\S+)", table))

    def declared(mark, paths):
        text = "".join(path.read_text() for path in paths)
        return set(re.findall(rf"^{mark} [^;(]*?(\w+)\(", text, re.MULTILINE))

    headers = prefix / "include/redpoll"
    of_tasks = {headers / "tasks.h", headers / "language.h"}
    core = declared("RP_API", {*headers.glob("*.h")} - of_tasks)
    assert exported("libredpoll.so") == {f"{name}@@REDPOLL_1" for name in core}
    tasks = declared("RP_API", of_tasks)
    assert exported("libredpoll_tasks.so") == {f"{name}@@REDPOLL_TASKS_1" for name in tasks}
    functions = declared("TFL_CAPI_EXPORT", headers.rglob("compat/**/*.h"))
    assert exported("libtensorflowlite_c.so") == {f"{name}@@VERS_1.0" for name in functions}
    assert len(functions) == 231
