import os

import pytest
from harness.package import redpoll  # noqa: F401

# Tests ask for more threads than a small machine would let an interpreter start.
os.environ.setdefault("REDPOLL_CPUS", "8")
# Which nodes are tiled together depends on these.
os.environ.setdefault("REDPOLL_L2_KB", "512")
os.environ.setdefault("REDPOLL_MIXED_CORES", "0")


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
