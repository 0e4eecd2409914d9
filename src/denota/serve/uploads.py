"""Files as a request brings them: several in a form, or one as the whole body."""

import logging
from collections.abc import Iterable, Iterator
from typing import Annotated

import anyio.from_thread
from fastapi import Depends, HTTPException, Request

from denota.documents import LinkedDocument
from denota.errors import DenotaError, require_extra
from denota.formats.read.containers.opening import Held
from denota.formats.read.paged.ocr import Ocr, RecentScans, ScanMemory
from denota.pipeline.mentions import Detail
from denota.run.reading import Read, Unread, read_each
from denota.serve.config import Config
from denota.serve.service import Service
from denota.support.cancel import cancellable, checkpoint
from denota.text.languages import language_code

# It would log each malformed request, which has its answer already.
logging.getLogger("python_multipart").setLevel(logging.CRITICAL)

UNREAD = "und"
"""The `lang` of what could not be read: BCP 47's code for a language that is not known."""
_MOST_FILES, _CAUSES_NAMED = 10_000, 20
_LEAST_COST = 20  # in characters, of a document that is empty or bad


class Upload:
    def __init__(self, files: list[Held], lang: str | None, text_column: str | None, config: Config) -> None:
        self._files, self._text_column, self._config = files, text_column, config
        self._lang = language_code(lang) if lang else None

    def link(self, service: Service, detail: Detail) -> list[LinkedDocument]:
        """In order. What could not be read has an `error`, and the rest is linked."""
        read = self.read()
        linked = iter(service.link([each.document for each in read if isinstance(each, Read)], detail))
        results = [next(linked) if isinstance(each, Read) else _as_refused(each) for each in read]
        if not results:
            raise DenotaError(
                "There is no document here. Send files as multipart/form-data, or one as the body."
            )
        if all(each.error for each in results):
            causes = [
                each.error if each.lang == UNREAD or not results[1:] else f"{each.id}: {each.error}"
                for each in results
            ]
            more = [f"And {len(causes) - _CAUSES_NAMED:,} more."] * (len(causes) > _CAUSES_NAMED)
            raise DenotaError("\n".join(map(str, [*causes[:_CAUSES_NAMED], *more])))
        return results

    def read(self, memory: ScanMemory | None = None) -> list[Read | Unread]:
        """All at once, so that too much is refused before any is linked or stored."""
        ocr = Ocr(self._lang, memory=memory or RecentScans())
        with cancellable(anyio.from_thread.check_cancelled):
            return list(self._within_limit(read_each(self._files, self._text_column, ocr)))

    def _within_limit(self, read: Iterable[Read | Unread]) -> Iterator[Read | Unread]:
        room = self._config.max_body
        for each in read:
            checkpoint()
            room -= max(len(each.document.text) if isinstance(each, Read) else 0, _LEAST_COST)
            if room < 0:
                raise HTTPException(
                    413,
                    f"These files hold over {self._config.max_body:,} characters of text. "
                    "Send less, raise --max-body, or use the command line.",
                )
            yield each


def _as_refused(unread: Unread) -> LinkedDocument:
    return LinkedDocument(unread.where, UNREAD, "", (), error=unread.message)


async def _upload(
    request: Request, name: str = "file", lang: str | None = None, text_column: str | None = None
) -> Upload:
    config: Config = request.app.state.config
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        require_extra("serve", "python_multipart")
        async with request.form(max_files=_MOST_FILES) as form:
            parts = [part for _, part in form.multi_items() if not isinstance(part, str)]
            files = [(part.filename or name, await part.read()) for part in parts]
            fields = {key: part for key, part in form.items() if isinstance(part, str)}
        lang, text_column = lang or fields.get("lang"), text_column or fields.get("text_column")
    else:
        files = [(name, body)] if (body := await request.body()) else []
    return Upload([Held(*each) for each in files], lang, text_column, config)


Files = Annotated[Upload, Depends(_upload)]
