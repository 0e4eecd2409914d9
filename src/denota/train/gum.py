"""The names of the GUM corpus, which gives a Wikipedia title for whole noun phrases."""

import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from denota.documents import Document, Span
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, type_code
from denota.text.languages import language
from denota.text.normalize import name_key
from denota.train.examples import Example, GoldAnswer
from denota.train.excerpts import has_place_called

_BRACKET = re.compile(r"\((?P<opens>[^()]+)(?P<alone>\))?|(?P<closes>\d+)\)")
_NAMED_TYPES = ("person", "organization", "place", "event", "abstract", "object")
_TITLE_FIELD = 7
_PARAGRAPHS = 6


class _Word(NamedTuple):
    start: int
    text: str
    tag: str
    number: int
    head: int


def gum_examples(archive: Path, kb: KnowledgeBase) -> Iterator[Example]:
    """Each document whole, and paragraph by paragraph, as short texts are."""
    with tarfile.open(archive) as files:
        for member in files:
            if member.name.endswith(".conllu") and (file := files.extractfile(member)):
                paragraphs = [_read(each) for each in file.read().decode().split("# newpar\n")[1:]]
                for size in _PARAGRAPHS, 1:
                    for first in range(0, len(paragraphs), size):
                        yield _example(paragraphs[first : first + size], kb, Path(member.name).stem)


def _example(paragraphs: list[tuple[str, dict[Span, str]]], kb: KnowledgeBase, origin: str) -> Example:
    text, spans, answers = "", [], []
    for paragraph, titles in paragraphs:
        for span, title in titles.items():
            spans.append(Span(len(text) + span.start, len(text) + span.end))
            entity = kb.find(title) if title else None
            is_unsure = entity is None and _may_have(kb, title, paragraph[span.start : span.end])
            answers.append(GoldAnswer(entity, weight=0.0 if is_unsure else 1.0))
        text += paragraph + "\n\n"
    return Example(Document(text, lang="en", spans=spans), answers, kb, origin, "gum")


def _may_have(kb: KnowledgeBase, title: str, name: str) -> bool:
    """A page may have been renamed, and a few names with an article were left without its title."""
    postings = kb.named(name_key(title or name))
    facts = kb.facts(postings[postings[:, KINDS] & FULL_NAME > 0, ENTITY])
    is_notable = (facts["length"] > 0) & (facts["type"] != type_code("PER"))
    return bool((len(facts) or has_place_called(kb, name)) if title else is_notable.any())


def _read(paragraph: str) -> tuple[str, dict[Span, str]]:
    """Its text, and the title of each name, which is empty for a NIL."""
    text, joined_until = "", 0
    titles: dict[Span, str] = {}
    words: list[_Word] = []
    opened: dict[str, list[tuple[int, list[str]]]] = {}
    for line in paragraph.splitlines():
        if not line[:1].isdigit():
            continue
        number, form, _, tag, _, _, head, _, _, notes = line.split("\t")
        if "-" in number:
            joined_until = int(number.partition("-")[2])
        if not number.isdigit():
            continue
        words.append(_Word(len(text), form, tag, int(number), int(head)))
        is_joined = int(number) < joined_until or "SpaceAfter=No" in notes
        joined_until *= int(number) < joined_until
        text += form + " " * (not is_joined)
        entities = next((note for note in notes.split("|") if note.startswith("Entity=")), "")
        for bracket in _BRACKET.finditer(entities):
            fields = (bracket["opens"] or bracket["closes"]).split("-", _TITLE_FIELD)
            if bracket["opens"]:
                opened.setdefault(fields[0], []).append((len(words) - 1, fields))
            if (bracket["alone"] or bracket["closes"]) and opened.get(fields[0]):
                first, fields = opened[fields[0]].pop()
                if fields[1] in _NAMED_TYPES and (name := _name_in(words[first:], fields[1] == "person")):
                    # Of phrases with one head, the innermost is the name's own.
                    titles.setdefault(name, unquote("".join(fields[_TITLE_FIELD:])).replace("_", " "))
    names = sorted(titles, key=lambda name: name.start)
    return text.rstrip(), {name: titles[name] for name in names if _stands_alone(name, names, text)}


def _stands_alone(name: Span, names: list[Span], text: str) -> bool:
    """The corpus also labels names within names, and titles that stand for a person."""
    is_covered = any(
        other != name
        and other.start < name.end
        and name.start < other.end
        and other.end - other.start >= name.end - name.start
        for other in names
    )
    is_title = text[name.start : name.end].lower().rpartition(" ")[2] in language("en").honorifics
    return not (is_covered or is_title or text.startswith("-", name.end))


def _name_in(phrase: list[_Word], is_person: bool) -> Span | None:
    """The capitalised words around the phrase's head, if that is a proper noun."""
    lang, numbers = language("en"), {word.number for word in phrase}
    head = next((at for at, word in enumerate(phrase) if word.head not in numbers), None)
    if head is None or phrase[head].tag != "PROPN" or any(word.tag == "CCONJ" for word in phrase):
        return None

    def belongs(word: _Word) -> bool:
        return word.text[0].isupper() and word.tag != "DET"

    first = last = head
    while first and not is_person and (belongs(phrase[first - 1]) or phrase[first - 1].text == "-"):
        first -= 1
    for at in range(head + 1, len(phrase)):
        if belongs(phrase[at]):
            last = at
        elif phrase[at].text not in ("-", "&") and (
            phrase[at].text not in lang.particles or phrase[at].text in lang.loose_particles
        ):
            break
    return (
        Span(phrase[first].start, phrase[last].start + len(phrase[last].text))
        if belongs(phrase[first])
        else None
    )
