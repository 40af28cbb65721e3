"""Checks the includes of src/ against the layers, and for cycles within each folder.

Usage: check_includes.py SOURCE_FOLDER
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# Bottom first. A folder may include itself and lower layers, but no other folder of its own layer.
LAYERS = [
    ["base"],
    ["kernels"],
    ["graph"],
    ["gemm"],
    ["format"],
    ["ops"],
    ["rewrite"],
    ["runtime"],
    ["gpu"],
    ["api"],
    ["tflite", "hosts", "text"],
    ["tasks"],
    ["language", "analysis"],
]
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}

# Headers that a folder may not include although they lie below it. The TensorFlow Lite API reaches
# an interpreter only through the public API and api/adapter.h.
PRIVATE = {"tflite": ("api/handles.h", "api/resolve.h", "runtime/")}

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)[">]')


class Include(NamedTuple):
    """Both paths are relative to the source folder."""

    source: Path
    line: int
    target: Path


def find_includes(root: Path) -> Iterator[Include]:
    """Yields the includes that name a file of the source folder, as a compiler would find it."""
    for path in sorted(root.rglob("*")):
        if path.suffix not in (".c", ".h", ".def"):
            continue
        for line, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(text)
            if not match:
                continue
            folders = (path.parent, root) if match[1] == '"' else (root,)
            candidates = ((folder / match[2]).resolve() for folder in folders)
            target = next((each for each in candidates if each.is_file()), None)
            if target and target.is_relative_to(root):
                yield Include(path.relative_to(root), line, target.relative_to(root))


def layer_errors(includes: list[Include]) -> Iterator[str]:
    for source, line, target in includes:
        own, other = source.parts[0], target.parts[0]
        if own == other:
            continue
        where = f"{source}:{line}: includes {target}"
        if unknown := {own, other} - HEIGHTS.keys():
            yield f"{where}, but {min(unknown)}/ is in no layer; add it to LAYERS"
        elif HEIGHTS[other] >= HEIGHTS[own]:
            yield f"{where}, but {other}/ is not below {own}/"
        elif target.as_posix().startswith(PRIVATE.get(own, ())):
            yield f"{where}, which {own}/ may not use"


def cycle_errors(includes: list[Include]) -> Iterator[str]:
    """Yields a cycle for each folder that has one.

    The units of a folder are its subfolders and its files, with x.c and x.h counted as one.
    """
    folders: dict[Path, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for source, _, target in includes:
        folder = next(each for each in source.parents if each in target.parents)
        user, used = (unit_in(folder, path) for path in (source, target))
        # Between the top folders, the layers already rule out cycles.
        if folder.parts and user != used:
            folders[folder][user].add(used)
    for folder, uses in folders.items():
        try:
            graphlib.TopologicalSorter({unit: sorted(uses[unit]) for unit in uses}).prepare()
        except graphlib.CycleError as error:
            yield f"{folder}/ has an include cycle: {' -> '.join(reversed(error.args[1]))}"


def unit_in(folder: Path, path: Path) -> str:
    name, *deeper = path.relative_to(folder).parts
    return f"{name}/" if deeper else re.sub(r"\.[ch]$", "", name)


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    includes = list(find_includes(Path(sys.argv[1]).resolve()))
    errors = [*layer_errors(includes), *cycle_errors(includes)]
    if not includes:
        errors.append(f"{sys.argv[1]} has no sources that include each other")
    for error in errors:
        print(error, file=sys.stderr)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
