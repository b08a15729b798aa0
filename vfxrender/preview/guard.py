"""Keeps other sites and other users of the machine away from the preview."""

from __future__ import annotations

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the secret
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Answers 403 unless the path begins with the secret, and `Host` and any `Origin` are this server's own.

    The check of `Host` defeats DNS rebinding, and that of `Origin` a foreign page that has learnt the secret.
    """

    def __init__(self, app: ASGIApp, secret: str, port: int) -> None:
        self._app, self._secret = app, secret.encode()
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app if self._admits(scope) else PlainTextResponse("Forbidden", 403)
        await app(scope, receive, send_with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers, given = Headers(scope=scope), scope["raw_path"][1:].partition(b"/")[0]
        host = headers.get("host")
        is_own = host in self._hosts and headers.get("origin", f"http://{host}") == f"http://{host}"
        return scope["type"] == "http" and is_own and secrets.compare_digest(given, self._secret)
