"""Finds a language model's bundle on this machine, or in a repository of Hugging Face."""

import os
import re

from . import _model

_NAME = re.compile(r"([\w-][\w.-]*/[\w-][\w.-]*)(?::(.+))?")
_BUNDLES = (".litertlm", ".task")


def find_bundle(source: _model.Source) -> str | bytes:
    """A str that names no file may be OWNER/REPOSITORY, or OWNER/REPOSITORY:FILE."""
    name = _NAME.fullmatch(source) if isinstance(source, str) else None
    # What ends as a model's file does, or lies in a folder that exists, is a mistyped path.
    if (
        not name
        or name[1].endswith((*_BUNDLES, ".tflite"))
        or os.path.lexists(name[1].split("/")[0])
    ):
        return _model.path_or_bytes(source)
    try:
        import huggingface_hub
    except ImportError:
        raise FileNotFoundError(
            f"there is no file {name[0]!r}. To download a repository of that name, "
            'pip install "redpoll[hub]"'
        ) from None
    repository, file = name.groups()
    if not file:
        files = huggingface_hub.list_repo_files(repository)
        kinds = ([each for each in files if each.endswith(suffix)] for suffix in _BUNDLES)
        bundles = next(filter(None, kinds), [])
        if not bundles:
            raise FileNotFoundError(
                f"{repository} has no .litertlm or .task file; `litert-torch export_hf` makes one"
            )
        if len(bundles) > 1:
            choices = ", ".join(f"{repository}:{each}" for each in bundles)
            raise ValueError(f"{repository} has several bundles; name one of {choices}")
        (file,) = bundles
    return str(huggingface_hub.hf_hub_download(repository, file))
