"""The command line of the server."""

import argparse
import contextlib
import ipaddress
import os
import socket
import sys
from pathlib import Path

from .. import Error, LanguageModel, Task, UnsupportedError, task

# As the native command has them.
SYSTEM_FAILURE, BAD_USAGE, BAD_MODEL, UNSUPPORTED = range(1, 5)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="redpoll serve", description="Serves a model over OpenAI's protocol."
    )
    add = parser.add_argument
    add("model", help="a .litertlm or .task bundle, a repository's name, or a .tflite embedder")
    add("--host", default="127.0.0.1", help="any address but loopback needs an API key")
    add("--port", type=int, default=9379, help="default 9379; 0 takes a free one")
    add("--api-key", help="by default REDPOLL_API_KEY, which other users cannot see")
    add("--name", help="of the model in the protocol (default: its file's)")
    add("--threads", type=int, default=4, help="default 4")
    add("--queue", type=int, default=16, help="how many requests may wait (default 16)")
    add("--weight-cache", help="keep packed weights in this file or folder, to start faster")
    add("--context", type=int, help="keep at most this many tokens of context")
    add("--chat-template", type=Path, help="a Jinja file, in place of the bundle's")
    add("--vocabulary", help="of an embedding model that has none")
    return parser


def _open_model(options: argparse.Namespace) -> LanguageModel | Task:
    common = {"threads": options.threads, "weight_cache": options.weight_cache}
    if options.model.lower().endswith(".tflite"):
        if options.context is not None or options.chat_template:
            raise ValueError("--context and --chat-template have no effect on an embedding model")
        embedder = task(options.model, kind="embedding", vocabulary=options.vocabulary, **common)
        embedder("A first text shows whether the model takes one.")
        return embedder
    if options.vocabulary:
        raise ValueError("--vocabulary has no effect on a language model's bundle")
    template = options.chat_template and options.chat_template.read_text(encoding="utf-8-sig")
    return LanguageModel(
        options.model, context_length=options.context, chat_template=template, **common
    )


def _fail(code: int, message: object) -> int:
    print(f"redpoll: {message}", file=sys.stderr)
    return code


def main(words: list[str]) -> int:
    options = _parser().parse_args(words)
    try:
        import uvicorn

        from .app import make_app
    except ImportError as error:
        return _fail(UNSUPPORTED, f'{error}; the server needs pip install "redpoll[serve]"')
    key = options.api_key or os.environ.get("REDPOLL_API_KEY")
    if options.queue < 0 or not 0 <= options.port < 2**16:
        return _fail(BAD_USAGE, "--queue must be 0 or more, and --port from 0 to 65535")
    try:
        found = socket.getaddrinfo(options.host, options.port, type=socket.SOCK_STREAM)
    except OSError as error:
        return _fail(BAD_USAGE, f"--host {options.host!r}: {error}")
    family, *_, address = found[0]
    if not key and not ipaddress.ip_address(address[0]).is_loopback:
        return _fail(
            BAD_USAGE, f"others can reach {options.host}; set REDPOLL_API_KEY or --api-key"
        )
    try:
        model = _open_model(options)
    except (Error, OSError) as error:
        return _fail(UNSUPPORTED if isinstance(error, UnsupportedError) else BAD_MODEL, error)
    except (TypeError, ValueError) as error:
        return _fail(BAD_USAGE, error)
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        return _fail(SYSTEM_FAILURE, f"cannot listen on port {options.port}: {error}")
    name = options.name or Path(options.model).name.removesuffix(".litertlm")
    app = make_app(model, name, key, options.queue)
    host, port = listener.getsockname()[:2]
    host = f"[{host}]" if family == socket.AF_INET6 else host
    page = ", with a chat page at /" * isinstance(model, LanguageModel)
    print(f"Serving {name} at http://{host}:{port}/v1{page}", file=sys.stderr, flush=True)
    settings = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
    # Uvicorn raises Ctrl-C again as it ends, which has no effect in a shell's background job.
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(settings).run([listener])
    print("redpoll: stopped", file=sys.stderr)
    return 0
