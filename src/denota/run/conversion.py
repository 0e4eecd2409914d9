"""Write linked documents again, in another format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from denota.documents import LinkedDocument
from denota.errors import DenotaError
from denota.formats.read.containers.opening import STDIN
from denota.formats.read.linked import read_linked
from denota.formats.write.documents import write_documents
from denota.formats.write.files import check_outputs


def convert(files: list[Path], out: Path | None, format_name: str, kbs: list[str] | None = None) -> None:
    for path in files:
        if path != STDIN and (path.is_dir() or not path.exists()):
            raise DenotaError(f"There is no file {path}.")
    check_outputs([out], files)
    documents: Iterator[LinkedDocument] = chain.from_iterable(map(read_linked, files))
    first = next(documents, None)
    if first is None and out and out.is_file() and out.stat().st_size:
        raise DenotaError(f"{files[0]} holds no documents, so {out} is kept as it was.")
    documents = chain([first] if first else [], documents)
    write_documents(_described(documents, kbs) if format_name == "html" else documents, out, format_name)


def _described(documents: Iterable[LinkedDocument], kbs: list[str] | None) -> Iterator[LinkedDocument]:
    """The page's cards say more of an entity than its mentions do. In another KB, its id may be someone else's."""
    from denota.linker import Linker

    linker = Linker(kbs)
    for document in documents:
        names = {mention.entity: mention.name for mention in document.mentions}
        known = linker.with_entities(document).entities
        yield replace(
            document, entities={key: each for key, each in known.items() if each.name == names[key]}
        )
