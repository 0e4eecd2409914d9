"""The linkers behind the routes: one for each language's KB."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Request

from denota.documents import Document, LinkedDocument
from denota.errors import UsageError
from denota.link.answers import Detail
from denota.linker import Linker, cluster_all
from denota.text.language import detect, language_code


class Service:
    def __init__(self, kbs: Sequence[str]) -> None:
        self.linkers: dict[str | None, Linker] = {}
        for linker in [Linker(kb) for kb in kbs] or [Linker()]:
            if self.linkers.setdefault(linker.kb.lang, linker) is not linker:
                raise UsageError(
                    f"Two KBs are for the language {linker.kb.lang or 'any'}. Give one --kb for each."
                )
        self._first = next(iter(self.linkers.values()))

    def linker(self, lang: str | None) -> Linker:
        """That language's, else one for any language, else the first."""
        return (
            self.linkers.get(language_code(lang) if lang else self._first.kb.lang)
            or self.linkers.get(None)
            or self._first
        )

    def link(self, documents: Sequence[Document], detail: Detail) -> list[LinkedDocument]:
        linked = []
        for document in documents:
            if document.lang is None and len(self.linkers) > 1:
                document = replace(document, lang=detect(document.text, default=self._first.kb.lang or "en"))
            linked.append(self.linker(document.lang).link_unclustered(document, detail))
        return cluster_all(linked, self._first.model.settings.clustering)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _body(request: Request) -> bytes:
    return await request.body()


Linkers = Annotated[Service, Depends(_service)]
# Routes take the raw body as a dependency so that they can be plain functions, which run off the event loop.
Body = Annotated[bytes, Depends(_body)]
