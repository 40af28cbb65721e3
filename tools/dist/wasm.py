"""The npm package: the WebAssembly modules, and js/src compiled to JavaScript."""

import json
import os
import shutil

from .commands import CMAKE_FLAGS, run
from .targets import OUTPUT, ROOT, VERSION, WEB_TOOLS, WORK

BUILD = WORK / "wasm"


def build(with_tests: bool) -> None:
    env = {"PATH": f"{WEB_TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}", "CONDA_PREFIX": str(WEB_TOOLS),
        # The check would take as long as compiling a file does, for each file.
        "EMCC_SKIP_SANITY_CHECK": "1",
}
    run("emcmake", "cmake", "-B", BUILD, "-G", "Ninja", "-DREDPOLL_TESTS=ON", *CMAKE_FLAGS, env=env)
    tests = ["kernel_checker"] if with_tests else []
    run("cmake", "--build", BUILD, "--target", "single", "threaded", *tests, env=env)

    package = BUILD / "package"
    shutil.rmtree(package, ignore_errors=True)
    run("tsc", "--project", "js", "--outDir", package, env=env)
    for module in ("single", "threaded"):
        for suffix in (".js", ".wasm"):
            shutil.copy(BUILD / (module + suffix), package)
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, package)
    (package / "licences").mkdir()
    for licence in BUILD.glob("bundled/*/[Ll][Ii][Cc][Ee][Nn]*"):
        shutil.copy(licence, package / "licences" / f"{licence.parent.name}.txt")
    shutil.copy(ROOT / "docs/javascript.md", package / "README.md")
    description = json.loads((ROOT / "js/package.json").read_text()) | {"version": VERSION}
    (package / "package.json").write_text(json.dumps(description, indent=2) + "\n")
    run("npm", "pack", package, "--offline", "--pack-destination", OUTPUT, env=env)

    site = OUTPUT / "web"
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(ROOT / "examples/web", site)
    shutil.copytree(package, site / "redpoll")
