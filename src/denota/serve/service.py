"""The linker behind the routes, and how it follows changes to its KBs."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Annotated, Any

import anyio
from fastapi import Depends, HTTPException, Request

from denota.documents import Document, LinkedDocument, id_text
from denota.errors import DenotaError
from denota.kb.catalog.naming import Address, addresses
from denota.kb.folder import read_manifest
from denota.linker import Linker
from denota.pipeline.mentions import Detail
from denota.pipeline.recognize.recognizer import choose_recognizer
from denota.resolve.cluster.documents import cluster_all
from denota.resolve.correct.obey import Obeyer
from denota.resolve.correct.rules import Corrections
from denota.run.runner import Runner
from denota.run.texts import link_each
from denota.support.cancel import cancellable


class Service:
    """The KBs as they were at one moment."""

    def __init__(
        self, kbs: Sequence[Address], recognizer: Any, corrections: Callable[[], Corrections]
    ) -> None:
        self._corrections = corrections
        self.linker = Linker(kbs, recognizer=recognizer, by_language=True)
        stacks = self.linker.stacks
        self.sizes = [
            *(
                {"lang": lang, "entities": stack.kb.layering.count_answers()["entities"]}
                for lang, stack in stacks.as_named.items()
            ),
            *({"lang": lang, "wikipedia": True, **_size(each)} for lang, each in stacks.wikipedias.items()),
        ]

    def layer_names(self, lang: str) -> list[str]:
        """Of the KBs that answer for a language, from the top."""
        return [
            (
                f"Wikipedia ({part.lang})"
                if part.address.in_default and not part.address.is_well_known
                else part.address.name
            )
            + " with your additions" * bool(part.added.built)
            for part in self.linker.stacks.for_language(lang).parts
        ]

    def link(self, documents: Sequence[Document], detail: Detail) -> list[LinkedDocument]:
        """A document in another language comes back with an `error`. It all stops if the client leaves."""
        placed = ((_called(number, each), each) for number, each in enumerate(documents, 1))
        with cancellable(anyio.from_thread.check_cancelled):
            linked = [
                each
                for _, each in link_each(partial(self.linker.link_batch, detail=detail), placed, Runner())
            ]
        return list(map(self.obeyer().corrected, cluster_all(linked, self.linker.clustering)))

    def link_one(self, document: Document, detail: Detail) -> LinkedDocument:
        with cancellable(anyio.from_thread.check_cancelled):
            linked = self.linker.link_unclustered(document, detail)
        return self.obeyer().corrected(cluster_all([linked], self.linker.clustering)[0])

    def obeyer(self) -> Obeyer:
        """Of the collection's corrections as they are now, if one is served."""
        return Obeyer(self._corrections(), self.linker.answer_for, self.linker.link_spans)


def _called(number: int, document: Document) -> str:
    return (
        f"document {number}"
        if document.id is None
        else f"the document with the id {id_text(document.id):.100}"
    )


def _size(wikipedia: Address) -> dict[str, Any]:
    """Without opening it. A damaged one must not stop the other languages."""
    try:
        return {"entities": read_manifest(wikipedia.folder).counts["entities"]}
    except DenotaError as error:
        return {"entities": 0, "error": str(error)}


class Watcher:
    """Opens the KBs when they are first needed, and again when one has been installed, rebuilt, added to or trained."""

    def __init__(
        self,
        kbs: Sequence[str],
        recognizer: str | None = None,
        corrections: Callable[[], Corrections] = Corrections,
    ) -> None:
        self._corrections = corrections
        # Loaded once, however often the KBs change.
        self._recognizer = cache(partial(choose_recognizer, recognizer))
        self._kbs = cache(partial(addresses, kbs or None))
        self._seen: list[Any] = []
        # A thread of its own, so that it does not wait behind long texts.
        self._turns = anyio.CapacityLimiter(1)

    def _revisions(self) -> list[Any]:
        return [kb.revision() for kb in self._kbs()]

    def open(self) -> None:
        # Noted first, so that a change made while they open is seen next time.
        if (current := self._revisions()) != self._seen:
            self._service, self._seen = Service(self._kbs(), self._recognizer(), self._corrections), current

    async def current(self) -> Service:
        if self._revisions() != self._seen:
            try:
                await anyio.to_thread.run_sync(self.open, limiter=self._turns)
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
