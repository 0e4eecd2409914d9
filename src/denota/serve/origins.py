"""Which other pages may read the server's answers in a browser."""

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from denota.serve import reconcile
from denota.serve.config import COLLECTION, Config

_OPEN_REFINE = [f"http://{host}:3333" for host in ("127.0.0.1", "localhost", "[::1]")]


class Origins:
    """Those that the user named, and for reconciliation also OpenRefine's own. None may read a collection."""

    def __init__(self, app: ASGIApp, config: Config) -> None:
        self._app = app
        self._named, self._reconciling = (
            CORSMiddleware(app, origins, allow_methods=["GET", "POST"], allow_headers=["*"])
            if origins
            else app
            for origins in (config.origins, [*config.origins, *_OPEN_REFINE])
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_reconciling = f"{scope.get('path')}/".startswith(f"{reconcile.PREFIX}/")
        app = self._reconciling if is_reconciling else self._named
        await (self._app if scope.get("path", "").startswith(COLLECTION) else app)(scope, receive, send)
