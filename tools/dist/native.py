"""A native target's wheel and archive, from one build with Zig."""

import shutil
import sys
from importlib.resources import files

from .commands import CMAKE_FLAGS, run
from .targets import OUTPUT, ROOT, WORK, Native


ENV = {"ZIG_GLOBAL_CACHE_DIR": str(WORK / "zig-cache")}


def build_wheel(target: Native) -> None:
    options = [
        f"-DCMAKE_TOOLCHAIN_FILE={ROOT / 'cmake/zig.cmake'}",
        f"-DZIG={files('ziglang') / 'zig'}",
        f"-DZIG_TARGET={target.zig}",
        "-DCMAKE_INSTALL_LIBDIR=lib",
        "-DREDPOLL_TESTS=ON",
        *CMAKE_FLAGS,
    ]
    run(
        *(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", OUTPUT),
        f"-Cbuild-dir={target.build}",
        f"-Cwheel.tags=py3-none-{target.platform}",
        "-Cinstall.strip=false",
        *(f"-Ccmake.args={option}" for option in options),
        env=ENV,
    )


def rename_musl(target: Native) -> None:
    """musl answers to any name that starts with "libc.", but the musllinux policy wants Alpine's."""
    name = f"libc.musl-{target.zig.split('-')[0]}.so.1"
    for path in (*target.build.glob("lib*.so"), target.build / "redpoll"):
        run("patchelf", "--page-size", 65536, "--replace-needed", "libc.so", name, path)


def build(target: Native, with_tests: bool) -> None:
    build_wheel(target)
    if "musl" in target.zig:
        rename_musl(target)
        build_wheel(target)
    if with_tests:
        tests = ("c_tests", "kernel_checker", "model_server")
        run("cmake", "--build", target.build, "--target", *tests, env=ENV)

    staging = target.build / "archive"
    shutil.rmtree(staging, ignore_errors=True)
    run("cmake", "--install", target.build, "--prefix", staging / target.stem)
    kind = "zip" if target.archive.suffix == ".zip" else "gztar"
    shutil.make_archive(str(OUTPUT / target.stem), kind, staging, target.stem, owner="root", group="root")
