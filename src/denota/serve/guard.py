"""Refuse what the service should not take, before it costs anything, and drop what nobody waits for."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import anyio
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from denota.serve.config import COLLECTION, Config

_SECONDS_FOR_BODY = 60
_ALWAYS_ANSWERED = ("/health", "/")


class Guard:
    def __init__(self, app: ASGIApp, config: Config) -> None:
        self._app, self._config = app, config
        self._waiting = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        declared = headers.get("content-length", "")
        limit = self._config.most_bytes(scope["path"])
        if not self._knows_host(headers.get("host", ""), scope["path"].startswith(COLLECTION)):
            refusal = _refusal(
                400, "This server does not answer to that host name. Start it with --allow-host NAME."
            )
        elif declared.isdecimal() and int(declared) > limit:
            refusal = _too_large(limit)
        elif scope["path"] in _ALWAYS_ANSWERED:
            return await self._app(scope, receive, send)
        elif self._waiting >= self._config.max_queue:
            refusal = _refusal(503, "The server is busy. Try again in a moment.", {"Retry-After": "1"})
        else:
            self._waiting += 1
            try:
                return await self._serve(scope, receive, send)
            finally:
                self._waiting -= 1
        return await refusal(scope, receive, send)

    def _knows_host(self, host: str, is_private: bool) -> bool:
        """Otherwise any web page could read a local server, by pointing its own domain at 127.0.0.1."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname
            if name in self._config.hosts or (self._config.is_public and not is_private):
                return True
            # No page can make an address its own.
            return self._config.is_public and bool(ip_address(name or ""))
        return False

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Counts the body as it comes, since a chunked one declares no length."""
        body, limit = bytearray(), self._config.most_bytes(scope["path"])
        with anyio.move_on_after(_SECONDS_FOR_BODY) as deadline:
            while len(body) <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body += message.get("body", b"")
                if not message.get("more_body"):
                    break
        if deadline.cancelled_caught:
            return await _refusal(408, "The request's body took too long to arrive.")(scope, receive, send)
        if len(body) > limit:
            return await _too_large(limit)(scope, receive, send)
        return await self._while_client_waits(bytes(body), scope, receive, send)

    async def _while_client_waits(self, body: bytes, scope: Scope, receive: Receive, send: Send) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            if not unread:
                await anyio.sleep_forever()  # All that is left to hear is that the client has gone.
            return unread.pop()

        async def watch() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            tasks.cancel_scope.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(watch)
            await self._app(scope, replay, send)
            tasks.cancel_scope.cancel()


def _too_large(limit: int) -> JSONResponse:
    return _refusal(413, f"The request is over {limit:,} bytes. Send less, or raise --max-body.")


def _refusal(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message}, status, headers)
