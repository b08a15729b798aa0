"""This is the preview's web server. It serves its own page from memory, and no file by its path."""

from __future__ import annotations

import asyncio
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route

from vfxrender.errors import VfxError, WorkError
from vfxrender.preview.edits import edits_from_json
from vfxrender.preview.guard import Guard
from vfxrender.preview.session import Session
from vfxrender.preview.subject import Subject

_WEB = Path(__file__).parent / "web"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_POLL_PAUSE, _POLLS = 0.01, 2000  # a page that waits for a change is answered after 20 seconds in any case


class _Endpoints:
    """These are what the page can ask for. The body of each POST has its `variant`, its `row` and its `edits`."""

    def __init__(self, session: Session) -> None:
        self._session, self._turn, self._checking = session, asyncio.Lock(), asyncio.Lock()
        self._files = {path.name: path.read_bytes() for path in _WEB.iterdir() if path.suffix in _TYPES}

    def routes(self) -> list[Route]:
        posts = [self.describe, self.frame, self.boxes, self.sound, self.findings]
        posts += [self.save, self.save_as, self.render, self.cancel]
        routes = [Route(f"/{endpoint.__name__}", endpoint, methods=["POST"]) for endpoint in posts]
        routes += [Route(f"/{endpoint.__name__}", endpoint) for endpoint in (self.changes, self.progress)]
        return [*routes, Route("/", self.file), Route("/{name}", self.file)]

    async def file(self, request: Request) -> Response:
        if (name := request.path_params.get("name", "index.html")) not in self._files:
            raise HTTPException(404)
        return Response(self._files[name], media_type=_TYPES[Path(name).suffix])

    async def changes(self, request: Request) -> Response:
        """Answers once the files have another revision than the page knows."""
        for _ in range(_POLLS):
            if self._session.is_over or str(self._session.revision) != request.query_params.get("since"):
                break
            await asyncio.sleep(_POLL_PAUSE)
        subject = self._session.subject
        return JSONResponse({"revision": self._session.revision, "variant": subject.variant, "row": subject.row})

    async def describe(self, request: Request) -> Response:
        return JSONResponse(await self._ask(request, "describe"))

    async def frame(self, request: Request) -> Response:
        return Response(await self._ask(request, "draw", number=int, draft=bool), media_type="image/png")

    async def sound(self, request: Request) -> Response:
        return Response(await self._ask(request, "sound"), media_type="audio/wav")

    async def boxes(self, request: Request) -> Response:
        return JSONResponse(await self._ask(request, "boxes", number=int))

    async def findings(self, request: Request) -> Response:
        return JSONResponse(await self._in_turn(request, self._checking, self._session.findings))

    async def save(self, request: Request) -> Response:
        return JSONResponse(await self._ask(request, "save"))

    async def save_as(self, request: Request) -> Response:
        return JSONResponse(await self._in_turn(request, self._turn, self._session.save_as, name=str))

    async def render(self, request: Request) -> Response:
        self._session.render((await self._read(request))[0])
        return await self.progress(request)

    async def cancel(self, request: Request) -> Response:
        if self._session.rendering:
            await run_in_threadpool(self._session.rendering.cancel)
        return await self.progress(request)

    async def progress(self, request: Request) -> Response:
        now = self._session.rendering
        return JSONResponse(now and {"status": now.status, "done": now.done, "total": now.total, "lines": now.lines})

    async def _ask(self, request: Request, task: str, **fields: type) -> Any:
        return await self._in_turn(request, self._turn, partial(self._session.ask, task), **fields)

    async def _in_turn(self, request: Request, turn: asyncio.Lock, work: Callable[..., Any], **fields: type) -> Any:
        arguments = await self._read(request, **fields)
        async with turn:
            if await request.is_disconnected():  # it went out of date while it waited
                raise HTTPException(410)
            return await run_in_threadpool(work, *arguments)

    async def _read(self, request: Request, **fields: type) -> tuple[Subject, *tuple[Any, ...]]:
        """Gives the subject, and then the `fields` of the body in their order."""
        try:
            body = await request.json()
            variant, row = (body.get(name) and str(body[name]) for name in ("variant", "row"))
            edits = edits_from_json(body["edits"], body.get("lists", {}))
            subject = self._session.subject._replace(variant=variant, row=row, edits=edits)
            return subject, *(kind(body[name]) for name, kind in fields.items())
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, ClientDisconnect):
            raise HTTPException(400) from None


def _problems(request: Request, error: Exception) -> Response:
    assert isinstance(error, VfxError)
    return JSONResponse({"problems": list(map(str, error.problems))}, 422)


@contextmanager
def serving(session: Session, port: int) -> Iterator[str]:
    """Serves on a thread, so that signals stay with the command. Gives the page's address. Port 0 is any free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise WorkError(f"cannot listen on port {port}: {error.strerror}; leave --port out to get a free one") from None
    secret, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    routes = [Mount(f"/{secret}", routes=_Endpoints(session).routes())]
    app = Guard(Starlette(routes=routes, exception_handlers={VfxError: _problems}), secret, port)
    server = uvicorn.Server(uvicorn.Config(app, lifespan="off", ws="none", log_level="critical", proxy_headers=False))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{port}/{secret}/"
    finally:
        server.should_exit = server.force_exit = True
        session.close()
        thread.join(5)
