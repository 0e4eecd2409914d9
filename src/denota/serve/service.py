"""The linkers behind the routes: one for each language's KB."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import anyio
from fastapi import Depends, HTTPException, Request

from denota.cluster.documents import Unclustered, cluster_all
from denota.documents import Document, LinkedDocument
from denota.errors import DenotaError, UnsupportedLanguage, UsageError
from denota.link.answers import Detail
from denota.linker import Linker
from denota.opening import revision
from denota.support.cancel import cancellable
from denota.text.detection import supported_language
from denota.text.language import language_code


class Service:
    """The KBs as they were at one moment."""

    def __init__(self, linkers: Sequence[Linker]) -> None:
        self.linkers: dict[str | None, Linker] = {}
        for linker in linkers:
            if self.linkers.setdefault(linker.kb.lang, linker) is not linker:
                raise UsageError(
                    f"Two KBs are for the language {linker.kb.lang or 'any'}. Give one --kb for each."
                )
        self._first = linkers[0]

    def linker(self, lang: str | None) -> Linker:
        """That language's, else one for any language, else the first."""
        return (
            self.linkers.get(language_code(lang) if lang else self._first.kb.lang)
            or self.linkers.get(None)
            or self._first
        )

    def link(self, documents: Sequence[Document], detail: Detail) -> list[LinkedDocument]:
        """A document in another language comes back with an `error`. It all stops if the client leaves."""
        with cancellable(anyio.from_thread.check_cancelled):
            linked = [self._link(document, detail) for document in documents]
        return cluster_all(linked, self._first.model.settings.clustering)

    def link_one(self, document: Document, detail: Detail) -> LinkedDocument:
        (linked,) = self.link([document], detail)
        if linked.error:
            raise DenotaError(linked.error)
        return linked

    def _link(self, document: Document, detail: Detail) -> Unclustered:
        try:
            if document.lang is None and len(self.linkers) > 1:
                lang = supported_language(document.text, default=self._first.kb.lang or "en")
                document = replace(document, lang=lang)
            return self.linker(document.lang).link_unclustered(document, detail)
        except UnsupportedLanguage as error:
            return LinkedDocument.refused(document, error), []


class Watcher:
    """Opens a KB again when it has been rebuilt, added to or trained."""

    def __init__(self, kbs: Sequence[str]) -> None:
        self._kbs: Sequence[str | None] = kbs or [None]
        self._opened: dict[str | None, tuple[list[Any], Linker]] = {}
        # A thread of its own, so that it does not wait behind long texts.
        self._turns = anyio.CapacityLimiter(1)
        self._reopen()

    def _reopen(self) -> None:
        opened = dict(self._opened)
        for kb in self._kbs:
            # Noted first, so that a change made while it opens is seen next time.
            current = revision(kb)
            if kb not in opened or opened[kb][0] != current:
                opened[kb] = current, Linker(kb)
        self._service = Service([linker for _, linker in opened.values()])
        self._opened = opened

    async def current(self) -> Service:
        if any(seen != revision(kb) for kb, (seen, _) in self._opened.items()):
            try:
                await anyio.to_thread.run_sync(self._reopen, limiter=self._turns)
            except (DenotaError, OSError) as error:
                raise HTTPException(503, str(error), {"Retry-After": "5"}) from error
        return self._service


async def _service(request: Request) -> Service:
    watcher: Watcher = request.app.state.watcher
    return await watcher.current()


async def _body(request: Request) -> bytes:
    return await request.body()


Linkers = Annotated[Service, Depends(_service)]
# Routes take the raw body as a dependency so that they can be plain functions, which run off the event loop.
Body = Annotated[bytes, Depends(_body)]
