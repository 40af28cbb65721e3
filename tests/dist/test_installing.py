"""Installs the wheels and the source package as users do."""

import shutil
import sys

import pytest
from dist.targets import NATIVE, ROOT, SDIST
from releases import DIGITS, WINE, needs, output_of

USE_WHEEL = [ROOT / "tests/dist/use_wheel.py", DIGITS]
ALONE = {"PYTHONPATH": "", "LC_ALL": "C.UTF-8"}
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture
def python(tmp_path):
    output_of([sys.executable, "-m", "venv", tmp_path / "venv"])
    return tmp_path / "venv/bin/python"


@needs("manylinux-x86_64")
def test_the_wheel_needs_no_compiler(python, tmp_path):
    env = ALONE | {"PATH": str(python.parent)}
    output_of([python, *PIP, "install", NATIVE["manylinux-x86_64"].wheel], env=env)
    assert "read 10 digits" in output_of([python, *USE_WHEEL], tmp_path, env)
    output_of([python, *PIP, "install", f"{NATIVE['manylinux-x86_64'].wheel}[media]"], env=env)
    assert "read a picture" in output_of([python, *USE_WHEEL], tmp_path, env)


@needs("sdist")
def test_the_source_package_installs(python, tmp_path):
    output_of([python, *PIP, "install", SDIST], env=ALONE)
    assert "read 10 digits" in output_of([python, *USE_WHEEL], tmp_path, ALONE)


@needs("windows-x86_64")
def test_the_wheel_works_in_windows_python(tmp_path):
    # Wine 8 lacks a function that NumPy 2 calls as it starts.
    numpy = ["numpy==1.26.4", "pillow==11.3.0", "--platform", "win_amd64", "--python-version", "3.11", "--no-deps"]
    output_of([sys.executable, *PIP, "download", *numpy, "--dest", tmp_path])
    shutil.copytree(ROOT / "build/conda-windows", tmp_path / "python")
    python = [*WINE, tmp_path / "python/python.exe"]
    wheel = shutil.copy(NATIVE["windows-x86_64"].wheel, tmp_path)
    output_of([*python, "-m", "ensurepip"], tmp_path, ALONE)
    offline = ["--no-index", "--no-compile", "--find-links", "."]
    output_of([*python, *PIP, "install", *offline, wheel, "pillow"], tmp_path, ALONE)
    assert "read a picture" in output_of([*python, *USE_WHEEL], tmp_path, ALONE)
