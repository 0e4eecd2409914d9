"""The linkers behind the routes: one for each language, with that language's KBs and those that have none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import anyio
from fastapi import Depends, HTTPException, Request

from denota.catalog.naming import Address, addresses
from denota.catalog.opening import open_as_built
from denota.cluster.documents import Unclustered, cluster_all
from denota.documents import Document, LinkedDocument
from denota.errors import DenotaError, UnsupportedLanguage
from denota.languages import language_code
from denota.link.answers import Detail
from denota.linker import Linker
from denota.support.cancel import cancellable
from denota.text.detection import supported_language
from denota.text.normalize import CleanText


class Service:
    """The KBs as they were at one moment."""

    def __init__(self, kbs: Sequence[Address]) -> None:
        manifests = [open_as_built(kb).manifest for kb in kbs]
        # A list's names serve any text, whatever language its descriptions seem to be in.
        langs = [None if each.lang_is_guess else each.lang for each in manifests]
        self.linkers = {
            lang: Linker([kb.portable for kb, own in zip(kbs, langs, strict=True) if own in (lang, None)])
            for lang in sorted(dict.fromkeys(langs), key=lambda lang: lang is None)
        }
        self._first = next(iter(self.linkers.values()))
        self.sizes = {
            lang: linker.kb.layering.count_answers()["entities"] for lang, linker in self.linkers.items()
        }

    def linker(self, lang: str | None) -> Linker:
        """That language's, else the one for any language, else the first."""
        return (
            self.linkers.get(language_code(lang)) or self.linkers.get(None) if lang else None
        ) or self._first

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
                lang = supported_language(CleanText(document.text).text, default=self._first.kb.lang or "en")
                document = replace(document, lang=lang)
            return self.linker(document.lang).link_unclustered(document, detail)
        except UnsupportedLanguage as error:
            return LinkedDocument.refused(document, error), []


class Watcher:
    """Opens the KBs again when one has been rebuilt, added to or trained."""

    def __init__(self, kbs: Sequence[str]) -> None:
        self._kbs = addresses(kbs or None)
        self._seen: list[Any] = []
        # A thread of its own, so that it does not wait behind long texts.
        self._turns = anyio.CapacityLimiter(1)
        self._reopen()

    def _revisions(self) -> list[Any]:
        return [kb.revision() for kb in self._kbs]

    def _reopen(self) -> None:
        # Noted first, so that a change made while they open is seen next time.
        if (current := self._revisions()) != self._seen:
            self._service, self._seen = Service(self._kbs), current

    async def current(self) -> Service:
        if self._revisions() != self._seen:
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
