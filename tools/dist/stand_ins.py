"""Wheels with the names of LiteRT's own, for programs that require those. They hold only imports."""

import base64
import hashlib
import runpy
import zipfile
from pathlib import Path

from .targets import ROOT

# The releases whose API is served. A package index refuses a version with a label after a plus.
VERSIONS = {"tflite_runtime": "2.14.0+redpoll", "ai_edge_litert": "2.4.1+redpoll"}
METADATA = """\
Metadata-Version: 2.1
Name: {name}
Version: {version}
Summary: Not Google's {name}: a stand-in that runs its users' models on Redpoll
License: Apache-2.0
Classifier: Private :: Do Not Upload
Requires-Python: >=3.10
Requires-Dist: redpoll

This is not Google's package, and holds none of its code. It has the same name so that programs which
require {name} can be installed, and its modules import Redpoll's. Do not publish it to an index.
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: redpoll\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _write_wheel(folder: Path, stem: str, files: dict[str, str]) -> None:
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{record},,"]
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode()
            lines.append(f"{name},sha256={digest.rstrip('=')},{len(text.encode())}")
            wheel.writestr(name, text)
        wheel.writestr(record, "\n".join(lines) + "\n")


def build(folder: Path) -> None:
    packages = runpy.run_path(str(ROOT / "python/redpoll/_stock_modules.py"))["MODULES"]
    for package, modules in packages.items():
        name, version = package.replace("_", "-"), VERSIONS[package]
        stem, opening = f"{package}-{version}", f'"""Not Google\'s {name}, but a stand-in."""\n\n'
        files = {f"{package}/{n}.py": f"{opening}from {own} import *\n" for n, own in modules.items()}
        files[f"{package}/__init__.py"] = f'{opening}__version__ = "{version}"\n'
        files[f"{stem}.dist-info/METADATA"] = METADATA.format(name=name, version=version)
        files[f"{stem}.dist-info/WHEEL"] = WHEEL
        _write_wheel(folder, stem, files)
