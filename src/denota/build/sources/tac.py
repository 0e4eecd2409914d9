"""The TAC-KBP reference KB: as a KB of its own, or as the part of Wikipedia that may be answered."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lxml import etree

from denota.build.sources.records import Fact, Link, Record, Source, batched
from denota.documents import standard_type
from denota.errors import DenotaError
from denota.kb.schema import NameKind
from denota.text.normalize import without_qualifier

_BYTES_PER_ENTITY = 3000


def _entities(files: Sequence[Path]) -> Iterator[etree._Element]:
    for path in files:
        try:
            with path.open("rb") as file:
                for _, element in etree.iterparse(
                    file, tag="entity", resolve_entities=False, no_network=True
                ):
                    if not element.get("id") or not (element.get("name") or element.get("wiki_title")):
                        raise DenotaError(
                            f"{path}, line {element.sourceline}: an entity needs an id and a name."
                        )
                    yield element
                    element.clear()
        except etree.XMLSyntaxError as error:
            raise DenotaError(f"{path} is cut short, or is not well-formed XML: {error.msg}.") from None


def _title(element: etree._Element) -> str:
    return str(element.get("wiki_title") or element.get("name")).replace("_", " ")


def _record(element: etree._Element) -> Record:
    name, title = element.get("name") or _title(element), _title(element)
    facts = " ".join(" ".join(fact.itertext()) for fact in element.iter("fact"))
    # The text repeats the name as its first line.
    text = (element.findtext("wiki_text") or "").strip().removeprefix(f"{name}\n").strip()
    return Record(
        element.get("id"),
        name,
        from_list=True,
        type=standard_type(element.get("type", "")),
        text=f"{text}\n{facts}".strip(),
        aliases=[(without_qualifier(title), NameKind.ALIAS)] if title != name else [],
        links=[Link(link.get("entity_id"), "") for link in element.iter("link") if link.get("entity_id")],
    )


def _expected(files: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in files) // _BYTES_PER_ENTITY + 1


def tac_source(files: Sequence[Path]) -> Source:
    return Source(
        "the TAC KB",
        lambda: batched(map(_record, _entities(files)), _expected(files), 2000),
        files,
        likely_lang="en",
        layer="tac",
    )


def subset_source(files: Sequence[Path]) -> Source:
    def facts() -> Iterator[Fact]:
        for element in _entities(files):
            yield Fact(
                id=_title(element), subset_id=element.get("id"), type=standard_type(element.get("type", ""))
            )

    return Source("the TAC subset", lambda: batched(facts(), _expected(files)), files)
