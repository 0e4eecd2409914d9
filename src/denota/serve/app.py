"""The application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio.to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from starlette.exceptions import HTTPException

from denota.errors import DamagedKb, DenotaError
from denota.formats.write.html import page
from denota.serve import api, explorer, reconcile, schemas, spotlight
from denota.serve.config import Config
from denota.serve.guard import Guard
from denota.serve.origins import Origins
from denota.serve.service import Linkers, Watcher

# Linking holds the interpreter, so threads add no speed. A few let short texts pass a long one.
_THREADS = 3


def create_app() -> FastAPI:
    config = Config.imported()
    # The interactive documentation pages are off, because they load scripts from a CDN.
    app = FastAPI(
        title="Denota", version=version("denota"), docs_url=None, redoc_url=None, lifespan=_lifespan
    )
    app.state.config = config
    if config.collection:
        # It can be read without its KBs, as on another machine.
        app.state.explored = explorer.Explored(Path(config.collection))
        app.state.watcher = Watcher(config.kbs, config.recognizer, app.state.explored.corrections)
        app.include_router(explorer.router)
    else:
        app.state.watcher = Watcher(config.kbs, config.recognizer)
        app.state.watcher.open()
    app.include_router(api.router)
    app.include_router(spotlight.router)
    app.include_router(reconcile.router)
    app.add_middleware(Guard, config=config)
    app.add_middleware(Origins, config=config)
    for kind in DenotaError, HTTPException, RequestValidationError:
        app.add_exception_handler(kind, _explain_error)
    form, home = page(None), explorer.page(config) if config.collection else None

    @app.get("/", include_in_schema=False)
    async def index() -> HTMLResponse:
        # In another site's frame, a click could be made to land on a correction.
        return HTMLResponse(home, headers={"X-Frame-Options": "DENY"}) if home else HTMLResponse(form)

    @app.get("/link", include_in_schema=False)
    async def link() -> HTMLResponse:
        return HTMLResponse(form)

    @app.get("/health")
    async def health(service: Linkers) -> dict[str, Any]:
        """Answers even while the server is busy."""
        return {"status": "ok", "kbs": service.sizes}

    description = app.openapi()
    description["components"]["schemas"] |= schemas.components()
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
    yield


async def _explain_error(request: Request, error: Exception) -> Response:
    message = str(getattr(error, "detail", error))
    if isinstance(error, RequestValidationError):
        message = "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
    response = api.json_response({"error": message})
    response.status_code = getattr(error, "status_code", 500 if isinstance(error, DamagedKb) else 400)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
