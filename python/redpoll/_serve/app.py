"""The routes of the server."""

import asyncio
import base64
import contextlib
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

import numpy as np
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Route

from .. import Error, LanguageModel, Task
from .._request import Prompt
from . import fields as protocol
from .completions import Completion, Json
from .guards import Refusal, Turns, check_caller, read_json

PAGE = Path(__file__).with_name("page")
PAGE_FILES = {"/": "index.html", "/chat.js": "chat.js", "/chat.css": "chat.css"}
PAGE_POLICY = "default-src 'self'; frame-ancestors 'none'"

Endpoint = Callable[[Request], Awaitable[Response]]


def _json(body: Json, status: int = 200) -> Response:
    return Response(json.dumps(body), status, media_type="application/json")


class Job:
    """Work on the model that goes on at its own pace, and ends if its client leaves.

    Its results wait in a queue, so a client that reads slowly holds up no other.
    """

    def __init__(self, request: Request, turns: Turns, work: AsyncIterator[Json]) -> None:
        self._results: asyncio.Queue[Json | Refusal | None] = asyncio.Queue()
        self._worker = asyncio.create_task(self._work(turns, work))
        self._watcher = asyncio.create_task(self._watch(request))

    async def _work(self, turns: Turns, work: AsyncIterator[Json]) -> None:
        ending: Refusal | None = Refusal(500, "the request has been cut short")
        try:
            async with turns.take():
                async for result in work:
                    self._results.put_nowait(result)
            ending = None
        except Refusal as refusal:
            ending = refusal
        except (Error, MemoryError) as error:
            ending = Refusal(500, str(error))
        finally:
            self._results.put_nowait(ending)
            self._watcher.cancel()

    async def _watch(self, request: Request) -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        self._results.put_nowait(Refusal(499, "the client has left"))
        self._worker.cancel()

    async def next(self) -> Json | None:
        result = await self._results.get()
        if isinstance(result, Refusal):
            raise result
        return result


class Server:
    def __init__(self, model: LanguageModel | Task, name: str, most_waiting: int) -> None:
        self._model, self._name, self._turns = model, name, Turns(most_waiting)
        self._entry = {
            "id": name,
            "object": "model",
            "created": int(time.time()),
            "owned_by": "redpoll",
        }

    async def models(self, _: Request) -> Response:
        return _json({"object": "list", "data": [self._entry]})

    async def model(self, request: Request) -> Response:
        if request.path_params["name"] != self._name:
            raise Refusal(404, f"the model here is {self._name}", "model_not_found")
        return _json(self._entry)

    async def complete(self, request: Request) -> Response:
        if not isinstance(self._model, LanguageModel):
            raise Refusal(400, f"{self._name} gives only embeddings")
        is_chat = "/chat/" in request.scope["path"]
        fields = protocol.Fields(await read_json(request))
        prompts: list[Prompt] = (
            [protocol.read_messages(fields)]
            if is_chat
            else protocol.read_prompts(fields, "prompt", True)
        )
        completion = Completion(
            self._model, self._name, is_chat, protocol.read_options(fields, is_chat)
        )
        streams = fields.take("stream", bool)
        with_usage = bool(fields.take("stream_options", dict, default={}).get("include_usage"))
        fields.finish()
        job = Job(request, self._turns, completion.chunks(prompts))
        first = await job.next()
        if streams:
            events = _events(first, job, completion.usage_chunk if with_usage else None)
            return StreamingResponse(
                events, media_type="text/event-stream", headers={"cache-control": "no-store"}
            )
        while await job.next():
            pass
        return _json(await asyncio.to_thread(completion.whole))

    async def embed(self, request: Request) -> Response:
        if not isinstance(self._model, Task):
            raise Refusal(400, f"{self._name} is no embedding model")
        fields = protocol.Fields(await read_json(request))
        texts = protocol.read_prompts(fields, "input", False)
        encoding = fields.take("encoding_format", str, default="float")
        fields.finish()
        if encoding not in ("float", "base64"):
            raise Refusal(400, "encoding_format must be float or base64")
        job, data = Job(request, self._turns, _embeddings(self._model, texts, encoding)), []
        while entry := await job.next():
            data.append(entry)
        return _json({"object": "list", "model": self._name, "data": data})


async def _events(
    chunk: Json | None, job: Job, last: Callable[[], Json] | None
) -> AsyncIterator[str]:
    try:
        while chunk:
            yield f"data: {json.dumps(chunk)}\n\n"
            chunk = await job.next()
        if last:
            yield f"data: {json.dumps(last())}\n\n"
    except Refusal as refusal:
        yield f"data: {json.dumps(refusal.body())}\n\n"
    yield "data: [DONE]\n\n"


async def _embeddings(embedder: Task, texts: list[Prompt], encoding: str) -> AsyncIterator[Json]:
    """Each has a length of 1, as OpenAI's have."""
    for index, text in enumerate(texts):
        try:
            vector = np.asarray((await asyncio.to_thread(embedder, text)).embedding, "<f4").ravel()
        except (Error, ValueError) as error:
            raise Refusal(400, f"input {index}: {error}") from None
        vector /= np.linalg.norm(vector) or 1
        written = (
            vector.tolist() if encoding == "float" else base64.b64encode(vector.tobytes()).decode()
        )
        yield {"object": "embedding", "index": index, "embedding": written}


async def _page(request: Request) -> Response:
    file = PAGE / PAGE_FILES[request.scope["path"]]
    kind = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}[file.suffix]
    return FileResponse(file, headers={"content-security-policy": PAGE_POLICY}, media_type=kind)


def make_app(
    model: LanguageModel | Task, name: str, key: str | None, most_waiting: int
) -> Starlette:
    def route(path: str, method: str, endpoint: Endpoint) -> Route:
        async def guarded(request: Request) -> Response:
            try:
                check_caller(request, key)
                with contextlib.suppress(ClientDisconnect):
                    return await endpoint(request)
                raise Refusal(499, "the client has left")
            except Refusal as refusal:
                return _json(refusal.body(), refusal.status)

        return Route(path, guarded, methods=[method])

    server = Server(model, name, most_waiting)
    routes = [
        route("/v1/models", "GET", server.models),
        route("/v1/models/{name:path}", "GET", server.model),
        route("/v1/chat/completions", "POST", server.complete),
        route("/v1/completions", "POST", server.complete),
        route("/v1/embeddings", "POST", server.embed),
    ]
    pages = PAGE_FILES if isinstance(model, LanguageModel) else ()
    return Starlette(routes=routes + [Route(path, _page) for path in pages])
