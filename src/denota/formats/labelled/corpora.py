"""Tell what a labelled file is, and read it."""

from collections.abc import Callable, Iterator
from pathlib import Path

from denota.errors import DenotaError, UnsupportedLanguage, require_extra
from denota.formats.labelled.gold import GoldDocument, Label, read_labelled_lines
from denota.formats.labelled.toponyms import read_lgl, read_spatialml
from denota.formats.read.conll import read_conll
from denota.formats.read.containers.folders import files_in
from denota.formats.read.containers.opening import content_suffix, opened
from denota.formats.read.xml import parse_xml
from denota.kb.protocol import KnowledgeBase
from denota.text.detection import supported_language
from denota.text.normalize import CleanText

_XML_READERS = {"articles": read_lgl, "SpatialML": read_spatialml}


def read_gold(path: Path, kb: KnowledgeBase | None = None, *, elevant: bool = False) -> list[GoldDocument]:
    """A folder is one corpus. `elevant` admits that format, whose documents have no spans to learn from."""
    documents = [document for file in files_in(path) for document in _read(file, kb)]
    if not documents:
        raise DenotaError(f"{path} has no documents.")
    benchmarks = sum(each.benchmark is not None for each in documents)
    if benchmarks and not elevant:
        raise DenotaError(f"{path} is in ELEVANT's format, which can be scored but not trained on.")
    if 0 < benchmarks < len(documents):
        raise DenotaError(f"{path} mixes ELEVANT's `labels` with other gold. Give them as separate files.")
    return documents


def without_foreign(
    gold: list[GoldDocument], name: object, note: Callable[[str], None]
) -> list[GoldDocument]:
    """Leaves out the documents that a linker would refuse for their language."""
    kept, refusals = [], []
    for each in gold:
        try:
            if not each.document.lang:
                supported_language(CleanText(each.document.text).text, default="en")
            kept.append(each)
        except UnsupportedLanguage as error:
            refusals.append(f"document {each.document.id}: {error}")
    if not kept:
        raise DenotaError(f"{name}, {refusals[0]}")
    if refusals:
        note(f"{name}: {len(refusals):,} documents are left out, such as {refusals[0]}")
    return kept


def _read(path: Path, kb: KnowledgeBase | None) -> Iterator[GoldDocument]:
    if content_suffix(path) in (".ttl", ".nt", ".nif"):
        require_extra("serve", "rdflib")
        from denota.formats.labelled.nif import read_nif

        return read_nif(path, kb)
    with opened(path) as file:
        data = file.read()
    start = bytes(byte for byte in data[:2000] if 32 < byte < 128)
    if start.startswith(b'{"'):
        return read_labelled_lines(path)
    if start.startswith(b"<"):
        root = parse_xml(data, path)
        if root.tag not in _XML_READERS:
            raise DenotaError(f"{path} is XML, but not LGL or SpatialML: its root is <{root.tag}>.")
        return _XML_READERS[root.tag](root, path)
    return (GoldDocument(each, [Label()] * len(each.spans or ())) for each in read_conll(path))
