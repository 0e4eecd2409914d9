"""How fast each kind of file is read, without linking, when it is small and when it is large.

    reading.py DATA

The files are made of wiki-en's texts, with the tests' writers. A page has 50 lines.
"""

import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from html import escape
from itertools import cycle, islice
from pathlib import Path

from common import gold, print_table

from denota.formats.read.containers.opening import Held
from denota.formats.read.paged.ocr import Ocr
from denota.run.reading import Read, read_each

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import samples

PAGES, MESSAGES, SCANS = 500, 10_000, 20
Pages = list[list[str]]


def drawn(page: list[str]) -> str:
    return samples.lines(*(line.translate(dict.fromkeys(b"()\\")) for line in page))


def paragraphs(pages: Pages, shape: str) -> str:
    return "".join(shape.format(escape(line)) for page in pages for line in page)


def tiff(pages: Pages) -> bytes:
    first, *others = (samples.picture(drawn(page), 300).convert("1", dither=0) for page in pages)
    return samples.saved(first, "TIFF", save_all=True, append_images=others, compression="group4")


def mailbox(pages: Pages) -> bytes:
    def message(page: list[str]) -> bytes:
        (mail := samples.mail(body="\n".join(page[:10]))).add_attachment(
            "\n".join(page[10:20]), filename="a.txt"
        )
        return b"From - Mon Mar 03 10:00:00 2003\n" + bytes(mail)

    return b"\n".join(map(message, pages))


def archive(pages: Pages) -> bytes:
    return samples.zipped({str(at): "\n".join(each) for at, each in enumerate(pages)})


KINDS: dict[str, tuple[int, Callable[[Pages], bytes | str]]] = {
    "PDF, pages": (PAGES, lambda pages: samples.pdf(*map(drawn, pages))),
    "Word, pages": (PAGES, lambda pages: samples.docx(paragraphs(pages, f"<w:p>{samples.run('{}')}</w:p>"))),
    "HTML with styles, pages": (
        PAGES,
        lambda pages: "<html><style>.a{display:none}</style>" + paragraphs(pages, "<p>{}"),
    ),
    "TEI, pages": (PAGES, lambda pages: f"<TEI><text><p>{paragraphs(pages, '<lb/>{} ')}</p></text></TEI>"),
    "a mailbox, messages with an attachment": (MESSAGES, mailbox),
    "ZIP, texts of a page": (
        MESSAGES,
        archive,
    ),
    "TIFF at 300 dpi by OCR, pages": (SCANS, tiff),
}


def seconds(content: bytes | str, jobs: int = 1) -> float:
    file = Held("a", content if isinstance(content, bytes) else content.encode())
    started = time.perf_counter()
    if not all(
        isinstance(each, Read) and each.document.text for each in read_each([file], None, Ocr(jobs=jobs))
    ):
        sys.exit("A file was not read.")
    return time.perf_counter() - started


def main(data: str) -> None:
    text = (
        " ".join(each["text"] for each in gold(Path(data), "wiki-en"))
        .encode("latin-1", "ignore")
        .decode("latin-1")
    )
    lines = cycle(textwrap.wrap(" ".join(text.split()), 90))

    def pages(count: int) -> Pages:
        return [list(islice(lines, 50)) for _ in range(count)]

    def rows() -> Iterator[tuple]:
        for label, (count, write) in KINDS.items():
            seconds(write(pages(1)))  # which imports its reader
            yield label, 1000 * seconds(write(pages(1))), count, count / seconds(write(pages(count)))
        yield "the same with --jobs 2", "", SCANS, SCANS / seconds(tiff(pages(SCANS)), jobs=2)

    print_table(["file", "ms for one", "a large one has", "a second"], rows())


if __name__ == "__main__":
    main(*sys.argv[1:])
