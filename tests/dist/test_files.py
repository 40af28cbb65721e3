"""What the release files hold, export and need. Nothing here runs them."""

import gzip
import json
import re
import shutil
import subprocess
import zipfile

import lief
import pytest
from dist.targets import NATIVE, ROOT
from releases import PACKAGE, chosen, needs

TARGETS = chosen(NATIVE)
LINUX = [name for name in TARGETS if "linux" in name]
SYSTEM_LIBRARIES = {
    "manylinux": r"lib(c|m|dl|pthread)\.so\.\d|ld-linux[-\w]*\.so\.\d",
    "musllinux": r"libc\.musl-\w+\.so\.1",
    "windows": r"KERNEL32\.dll|api-ms-win-crt-[-\w]+\.dll",
    "macos": r"/usr/lib/libSystem\.B\.dylib",
}


def file_name(name, library):
    pattern = {"windows": "{}.dll", "macos": "lib{}.dylib"}.get(name.split("-")[0], "lib{}.so")
    return pattern.format(library)


def unpack(name, folder):
    shutil.unpack_archive(NATIVE[name].archive, folder)
    return folder / NATIVE[name].stem


def only(folder, pattern):
    (path,) = (path for path in folder.rglob(pattern) if path.is_file())
    return path


def binaries(name, folder):
    program = "redpoll.exe" if "windows" in name else "redpoll"
    files = [file_name(name, "redpoll"), file_name(name, "tensorflowlite_c"), file_name(name, "redpoll_tasks"), "*redpoll_ops.*", program]
    return [only(folder, each) for each in files]


def exported(path):
    binary = lief.parse(path)
    if isinstance(binary, lief.PE.Binary):
        return {entry.name for entry in binary.get_export().entries}
    if isinstance(binary, lief.MachO.Binary):
        linkers = {"__dso_handle", "_mh_dylib_header"}
        return {symbol.name[1:] for symbol in binary.exported_symbols} - linkers
    return {symbol.name for symbol in binary.dynamic_symbols if symbol.exported}


@pytest.mark.parametrize("name", TARGETS)
def test_libraries_export_the_released_names_and_no_others(name, tmp_path):
    *libraries, plugin, _ = binaries(name, unpack(name, tmp_path))
    for path, record in zip(libraries, ("libredpoll", "libtensorflowlite_c", "libredpoll_tasks"), strict=True):
        text = (ROOT / f"tests/abi/{record}.xml").read_text()
        assert exported(path) == set(re.findall(r"<elf-symbol name='(\w+)'", text))
    assert exported(plugin) == {
        "redpoll_plugin",
        "tflite_plugin_create_delegate",
        "tflite_plugin_destroy_delegate",
    }


@pytest.mark.parametrize("name", TARGETS)
def test_only_the_systems_libraries_are_needed(name, tmp_path):
    for path in binaries(name, unpack(name, tmp_path)):
        binary = lief.parse(path)
        needed = [getattr(each, "name", each) for each in binary.libraries]
        foreign = [each for each in needed if not re.fullmatch(SYSTEM_LIBRARIES[name.split("-")[0]], each)]
        assert needed
        # A dylib lists itself.
        others = [each.split("/")[-1] for each in foreign if each.split("/")[-1] != path.name]
        assert others == [file_name(name, "redpoll")] * ("_tasks" in path.name), path
        # The task library must not have taken a core of its own from the static library.
        assert "_tasks" not in path.name or b"BATCH_MATMUL" not in path.read_bytes()


@pytest.mark.parametrize("name", TARGETS)
def test_the_wheel_and_the_archive_hold_what_the_tests_run(name, tmp_path):
    target, archive = NATIVE[name], unpack(name, tmp_path)
    with zipfile.ZipFile(target.wheel) as wheel:
        wheel.extractall(tmp_path / "wheel")
    for folder in (archive, tmp_path / "wheel"):
        for path in binaries(name, folder):
            assert path.read_bytes() == (target.build / path.name).read_bytes()
        for file in ("redpoll.h", "op.h", "tasks.h", "LICENSE", "pcre2-*.txt", "libredpoll_plugin.a"):
            assert any(folder.rglob(file))
    assert only(archive, "libredpoll.a")
    assert f"Tag: py3-none-{target.platform}" in only(tmp_path / "wheel", "WHEEL").read_text()


@pytest.mark.parametrize("name", LINUX)
def test_auditwheel_agrees_with_the_tag(name):
    target = NATIVE[name]
    report = subprocess.check_output([ROOT / "build/venv-dist/bin/auditwheel", "show", "--json", target.wheel])
    kind, major, minor, processor = json.loads(report)["overall_tag"].split("_", 3)
    claimed = target.platform.split("_", 3)
    assert (kind, major, processor) == (claimed[0], claimed[1], claimed[3])
    assert int(minor) <= int(claimed[2])


@pytest.mark.parametrize("name", LINUX)
def test_segments_suit_the_largest_pages(name, tmp_path):
    for path in binaries(name, unpack(name, tmp_path)):
        binary = lief.parse(path)
        loaded = [each for each in binary.segments if each.type == lief.ELF.Segment.TYPE.LOAD]
        assert min(each.alignment for each in loaded) >= (65536 if "aarch64" in name else 16384)


# On Armv7 the division routines bring Zig's runtime in.
@pytest.mark.parametrize("name", [name for name in LINUX if "armv7" not in name])
def test_zigs_runtime_does_not_hide_the_c_librarys_tuned_functions(name, tmp_path):
    binary = lief.parse(binaries(name, unpack(name, tmp_path))[0])
    assert {"memcpy", "memset", "expf"} <= {symbol.name for symbol in binary.imported_symbols}


@needs("wasm")
def test_the_npm_package_is_whole_and_small():
    description = json.loads((PACKAGE / "package.json").read_text())
    assert all((PACKAGE / path).exists() for path in description["exports"]["."].values())
    for module in ("single", "threaded"):
        files = [(PACKAGE / module).with_suffix(suffix) for suffix in (".js", ".wasm")]
        assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 1_000_000
