"""Runs the Python on docs/pytorch.md."""

import re

from harness.installed import install_python_package, shell
from harness.native import ROOT


def test_a_module_is_converted_quantised_and_run(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/pytorch.md").read_text(), re.S)
    check = "assert 0 < abs(small - scores).max() < abs(scores).max() / 2"
    (tmp_path / "page.py").write_text("\n".join([*blocks, check]))
    site = install_python_package(tmp_path / "site")
    shell([ROOT / "build/venv-torch/bin/python", "page.py"], tmp_path, {"PYTHONPATH": str(site)})
    sizes = [(tmp_path / f"{name}.tflite").stat().st_size for name in ("model", "model_int4")]
    assert sizes[1] < sizes[0] / 3
