"""What a request must pass before it reaches the model: its origin, its key, its size, its turn."""

import asyncio
import contextlib
import hmac
import ipaddress
import json
from collections.abc import AsyncIterator
from typing import Any

from starlette.requests import Request

MOST_BODY_BYTES = 4 * 2**20
BODY_SECONDS = 30


class Refusal(Exception):
    """Becomes an error in OpenAI's form."""

    def __init__(self, status: int, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code = status, code

    def body(self) -> dict[str, Any]:
        kind = "invalid_request_error" if self.status < 500 else "server_error"
        return {"error": {"message": str(self), "type": kind, "param": None, "code": self.code}}


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def check_caller(request: Request, key: str | None) -> None:
    """Without a key, a web page must not reach the model through its visitor's browser."""
    if key:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(
            given.encode("latin-1"), key.encode()
        ):
            raise Refusal(401, "the API key is missing or wrong", "invalid_api_key")
        return
    host = request.headers.get("host", "")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if (
        not _is_loopback(name)
        or request.headers.get("origin", f"http://{host}") != f"http://{host}"
    ):
        raise Refusal(403, "without an API key, only this machine's own clients are served")


async def _read_body(request: Request) -> bytearray:
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > MOST_BODY_BYTES:
            raise Refusal(413, f"the request has more than {MOST_BODY_BYTES} bytes")
    return body


async def read_json(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(await asyncio.wait_for(_read_body(request), BODY_SECONDS))
    except asyncio.TimeoutError:
        raise Refusal(408, f"the request has not come within {BODY_SECONDS} seconds") from None
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"the request is not JSON: {error}") from None
    if not isinstance(body, dict):
        raise Refusal(400, "the request is no JSON object")
    return body


class Turns:
    """Gives the model to one request at a time, in order. Only so many may wait."""

    def __init__(self, most_waiting: int) -> None:
        self._lock, self._most_waiting, self._present = asyncio.Lock(), most_waiting, 0

    @contextlib.asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        if self._present > self._most_waiting:
            raise Refusal(429, "the queue is full; try again later", "rate_limit_exceeded")
        self._present += 1
        try:
            async with self._lock:
                yield
        finally:
            self._present -= 1
