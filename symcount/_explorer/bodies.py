"""Reads the JSON of a request, and refuses one of which any part would go unread."""

import asyncio
import json
from typing import Any

from aiohttp import web

from symcount._views.json_keys import refusing_repeats

_KEYS = ("game", "moves")
_ENCODINGS = ("identity", "gzip", "deflate")
_SECONDS_TO_SEND = 10
_EXAMPLE = '{"game": "tic-tac-toe", "moves": [4]}'


async def read_body(request: web.Request) -> Any:
    if request.query_string:
        raise _refusal(f"the request takes nothing in its address; send a body such as {_EXAMPLE}")
    try:
        body = json.loads(await _bytes_of(request), object_pairs_hook=refusing_repeats(_repeated))
    except (ValueError, RecursionError):
        raise _refusal(f"the request must be JSON, such as {_EXAMPLE}") from None
    for key in body if isinstance(body, dict) else ():
        if key not in _KEYS:
            raise _refusal(f'the request has an unknown key {_quoted(key)}; its keys are "game" and "moves"')
    return body


async def _bytes_of(request: web.Request) -> bytes:
    if request.headers.get("Content-Encoding", "identity").lower() not in _ENCODINGS:
        raise _refusal(f"the request's Content-Encoding must be one of {', '.join(_ENCODINGS)}")
    try:
        # When a client leaves, aiohttp fails the read and cancels this task. `asyncio.wait_for` would read
        # in a second task, whose failure could overtake the cancellation and be logged as our own.
        async with asyncio.timeout(_SECONDS_TO_SEND):
            return await request.read()
    except TimeoutError:
        raise web.HTTPRequestTimeout(text=f"the request did not arrive within {_SECONDS_TO_SEND} s") from None
    except web.RequestPayloadError:
        raise _refusal(
            "the request's body is not what its Content-Encoding or Transfer-Encoding says"
        ) from None
    except ConnectionError:
        raise _refusal("the connection closed before the request was whole") from None


def _repeated(key: str) -> Exception:
    return _refusal(f"the request has the key {_quoted(key)} twice")


def _quoted(key: str) -> str:
    return json.dumps(key[:40])


def _refusal(message: str) -> web.HTTPBadRequest:
    return web.HTTPBadRequest(text=message)
