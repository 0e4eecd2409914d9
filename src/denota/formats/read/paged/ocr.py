"""Read pictures of pages, several at a time, each in its own language."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from denota.errors import DenotaError
from denota.formats.read.layout.page import WordBox
from denota.support.progress import shown
from denota.support.recent import Recent
from denota.support.workers import map_in_threads, spare_cores
from denota.text.detection import detect
from denota.text.languages import language

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_SCANS = 5000
"""Of one file. They would have about as many characters as a document may."""

_PAGES_TO_A_GUESS, _PICTURES_REMEMBERED = 32, 200
_SURE = 60  # Tesseract's confidence, below which a page may lie on its side or its head

Scan = Callable[[], "Image"]
"""Makes a page's picture when its turn comes, so that few are in memory."""


class ReadScan(NamedTuple):
    words: dict[int, list[WordBox]]  # by their angle in degrees
    lang: str
    fault: str | None = None


class ScanMemory(Protocol):
    def recall(self, sha256: str) -> dict[int, ReadScan]: ...

    def keep(self, sha256: str, page: int, read: ReadScan) -> None: ...


class RecentScans:
    """A few first pages, since a mailbox has the same letterhead or banner in message after message."""

    _first_pages = Recent[str, dict[int, ReadScan]](_PICTURES_REMEMBERED)  # for the whole process

    def recall(self, sha256: str) -> dict[int, ReadScan]:
        return self._first_pages.get(sha256, {})

    def keep(self, sha256: str, page: int, read: ReadScan) -> None:
        if page == 1:
            self._first_pages.keep(sha256, {page: read})


@dataclass(frozen=True)
class Ocr:
    lang: str | None = None  # of all pages, if the user has said
    jobs: int = 1
    shows_progress: bool = False
    memory: ScanMemory = field(default_factory=RecentScans)

    def read(self, scans: Mapping[int, Scan], name: str, sha256: str) -> dict[int, ReadScan]:
        """By their pages' numbers. `sha256` is that of their file."""
        if len(scans) > MOST_SCANS:
            raise DenotaError(f"{name} has over {MOST_SCANS:,} scanned pages. Split it into smaller files.")
        known = self.memory.recall(sha256) if scans else {}
        read = {
            number: known[number]
            for number in scans.keys() & known.keys()
            if self.lang in (None, known[number].lang)
        }
        if new := [number for number in scans if number not in read]:
            for result, number in zip(self._read_all([scans[each] for each in new], name), new, strict=True):
                read[number] = result
                if not result.fault:
                    self.memory.keep(sha256, number, result)
        return dict(sorted(read.items()))

    def _read_all(self, scans: Sequence[Scan], name: str) -> Iterator[ReadScan]:
        """A page is first tried in the language of an earlier one, and which that is does not depend on `jobs`."""
        guess, done = self.lang or "en", 0
        with shown(is_slow=self.shows_progress) as progress:
            while done < len(scans):
                progress.update(task := f"Reading {name} by OCR", done / len(scans))
                # The first few tell the language, so that the rest are read only once.
                some = scans[done : done + (_PAGES_TO_A_GUESS if done else 2)]
                with closing(map_in_threads(partial(self._read_one, guess), some, self.jobs)) as results:
                    for result in results:
                        guess, done = result.lang, done + 1
                        progress.update(task, done / len(scans))
                        yield result

    def _read_one(self, guess: str, scan: Scan) -> ReadScan:
        from denota.formats.read.paged.tesseract import run_tesseract

        try:
            with spare_cores(self.jobs):
                read = partial(run_tesseract, scan())
                words, confidence = read(_model(guess))
                if confidence is not None and confidence < _SURE:
                    read = partial(read, any_way_up=True)
                    words, _ = read(_model(guess))
                text = " ".join(word.text for each in words.values() for word in each)
                # With several languages at once, Tesseract drops accents.
                lang = self.lang or detect(text, default=guess)
                return ReadScan(words if _model(lang) == _model(guess) else read(_model(lang)).words, lang)
        except DenotaError as error:
            return ReadScan({}, guess, str(error))


def _model(lang: str) -> str:
    return language(lang).tesseract or "eng"
