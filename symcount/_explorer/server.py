"""Serves the page and its JSON interface, to this machine alone."""

import asyncio
import json
import logging
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.resources import files
from pathlib import PurePath

from aiohttp import web
from aiohttp.http import HttpProcessingError

from symcount import InvalidArgumentError, SymcountError
from symcount._explorer.allowance import Allowance
from symcount._explorer.bodies import read_body
from symcount._explorer.explorer import QUICK_QUESTIONS, SLOW_QUESTIONS, Explorer
from symcount._views.wording import Place, argument, call_for

_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_BODY_BYTES = 1 << 20
_AT_ONCE = 3  # requests that search or count
# A request has a game and moves, and no setting that a message could advise.
_PAGE = Place("json", takes=frozenset())


def run_server(explorer: Explorer, port: int, announce: Callable[[str], None]) -> None:
    """Runs until the process ends. `announce` is given the address once the server listens."""
    sys.set_int_max_str_digits(sys.int_info.default_max_str_digits)  # a longer number is slow to read
    asyncio.run(_listen(_application(explorer), port, announce))


async def _listen(application: web.Application, port: int, announce: Callable[[str], None]) -> None:
    logger = logging.getLogger(__name__)
    logger.addFilter(_is_our_fault)
    runner = web.AppRunner(application, handler_cancellation=True, access_log=None, logger=logger)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
    except OSError as error:
        raise InvalidArgumentError(
            f"cannot listen: {error.strerror}; try another {argument('port')}"
        ) from error
    announce(f"http://127.0.0.1:{runner.addresses[0][1]}/")
    await asyncio.Event().wait()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp answers a malformed request with 400, and would also print a traceback for it."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


def _application(explorer: Explorer) -> web.Application:
    application = web.Application(middlewares=[_guard], client_max_size=_BODY_BYTES)
    for file in (files("symcount._explorer") / "page").iterdir():
        if kind := _CONTENT_TYPES.get(PurePath(file.name).suffix):
            path = "/" + file.name.removesuffix("index.html")
            application.router.add_get(path, partial(_fixed, file.read_text(encoding="utf-8"), kind))
    first_page = json.dumps(explorer.first_page)
    application.router.add_get("/api/start", partial(_fixed, first_page, "application/json"))
    # The quick questions have threads of their own, so that the board never waits for a search.
    for questions, at_once in (QUICK_QUESTIONS, 2), (SLOW_QUESTIONS, _AT_ONCE):
        threads = ThreadPoolExecutor(at_once)
        for name in questions:
            application.router.add_post(f"/api/{name}", partial(_streamed, name, explorer, threads))
    return application


@web.middleware
async def _guard(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    """Any site that the user visits can send requests here, or point its own name at 127.0.0.1."""
    host = request.headers.get("Host", "").lower()
    if host not in _own_hosts(request) or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        return _error(403, "this server answers only its own page, at 127.0.0.1")
    try:
        return await handler(request)
    except web.HTTPException as refusal:
        return _error(refusal.status, refusal.text or refusal.reason)


def _own_hosts(request: web.Request) -> list[str]:
    """A browser leaves out the port if it is HTTP's own."""
    _, port = request.get_extra_info("sockname", (None, None))
    endings = [":80", ""] if port == 80 else [f":{port}"]
    return [name + ending for name in ("127.0.0.1", "localhost") for ending in endings]


async def _fixed(text: str, kind: str, _: web.Request) -> web.Response:
    return web.Response(text=text, content_type=kind, headers=_HEADERS)


async def _streamed(
    question: str, explorer: Explorer, threads: ThreadPoolExecutor, request: web.Request
) -> web.StreamResponse:
    """A line of JSON for each part of the answer, as it comes. If the client leaves, the work stops."""
    body = await read_body(request)
    allowance = Allowance(explorer.engine)
    lines = explorer.answer(question, body, allowance)
    # It runs `next(lines, None)` on one of the threads, with any message worded for the page.
    next_line = partial(
        asyncio.get_running_loop().run_in_executor, threads, call_for, _PAGE, next, lines, None
    )
    response = web.StreamResponse(headers=_HEADERS | {"Content-Type": "application/x-ndjson"})
    try:
        line = await next_line()
        await response.prepare(request)
        while line is not None:
            await response.write(_encoded(line))
            line = await next_line()
    except SymcountError as fault:
        if not response.prepared:
            return _error(400, str(fault))
        await response.write(_encoded({"error": str(fault)}))
    except ConnectionError:
        pass
    finally:
        allowance.is_wanted = False
    return response


def _encoded(line: object) -> bytes:
    return f"{json.dumps(line)}\n".encode()


def _error(status: int, message: str) -> web.Response:
    return web.json_response({"error": message}, status=status, headers=_HEADERS)
