"""The release targets, and where their files go."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = ROOT / "build/dist"
WORK = ROOT / "build/dist-work"
WEB_TOOLS = ROOT / "build/conda-web"
VERSION = re.findall(r"project\(redpoll VERSION ([0-9.]+)", (ROOT / "CMakeLists.txt").read_text())[0]


@dataclass(frozen=True)
class Native:
    """`zig` is Zig's name for the target, and `platform` that in a wheel's tag."""

    name: str
    zig: str
    platform: str

    @property
    def build(self) -> Path:
        return WORK / self.name

    @property
    def wheel(self) -> Path:
        return OUTPUT / f"redpoll-{VERSION}-py3-none-{self.platform}.whl"

    @property
    def stem(self) -> str:
        """The name of the archive, and of the one folder in it."""
        return f"redpoll-{VERSION}-{self.name}"

    @property
    def archive(self) -> Path:
        return OUTPUT / (self.stem + (".zip" if "windows" in self.name else ".tar.gz"))


NATIVE = {
    target.name: target
    for target in (
        Native("manylinux-x86_64", "x86_64-linux-gnu.2.28", "manylinux_2_28_x86_64"),
        Native("manylinux-aarch64", "aarch64-linux-gnu.2.28", "manylinux_2_28_aarch64"),
        Native("manylinux-armv7", "arm-linux-gnueabihf.2.28", "manylinux_2_28_armv7l"),
        Native("musllinux-x86_64", "x86_64-linux-musl", "musllinux_1_2_x86_64"),
        Native("musllinux-aarch64", "aarch64-linux-musl", "musllinux_1_2_aarch64"),
        Native("windows-x86_64", "x86_64-windows-gnu", "win_amd64"),
        Native("macos-arm64", "aarch64-macos.11.0", "macosx_11_0_arm64"),
        Native("macos-x86_64", "x86_64-macos.11.0", "macosx_11_0_x86_64"),
    )
}
ALL = [*NATIVE, "wasm", "sdist", "stand-ins"]
NPM_PACKAGE = OUTPUT / f"redpoll-{VERSION}.tgz"
SDIST = OUTPUT / f"redpoll-{VERSION}.tar.gz"
