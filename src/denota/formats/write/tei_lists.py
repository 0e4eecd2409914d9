"""TEI's lists of the people, organisations and places that the texts name, NIL clusters among them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from denota.documents import Mention
from denota.formats.write.names import Key, fullest, key_of, spelling
from denota.formats.write.tei_markup import element, tag
from denota.support.safe import web_url
from denota.text.normalize import fold

NAME_TAGS = {"PER": "persName", "ORG": "orgName", "LOC": "placeName", "MISC": "name"}
_LIST_TAGS = {
    "PER": ("listPerson", "person"),
    "ORG": ("listOrg", "org"),
    "LOC": ("listPlace", "place"),
    "MISC": ("list", "item"),
}
_LONGEST_ID = 60


@dataclass(slots=True)
class _Entry:
    id: str
    first: Mention
    spellings: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)

    @property
    def type(self) -> str:
        """A demonym is MISC, and what it links to is a place all the same."""
        usual = (kind for kind, _ in self.types.most_common() if kind != "MISC")
        return next(usual, "MISC" if self.first.lat is None else "LOC")

    def content(self) -> Iterator[str]:
        """In the one order that `person`, `org` and `place` all allow."""
        known = self.first
        yield element(NAME_TAGS[self.type], known.name or fullest(self.spellings))
        if self.type == "LOC":
            geo = None if known.lat is None or known.lon is None else f"{known.lat} {known.lon}"
            if (
                where := element("region", known.region)
                + element("country", known.country)
                + element("geo", geo)
            ):
                yield f"<location>{where}</location>"
        for key in dict.fromkeys([known.entity, *(known.ids or ()), known.qid]):
            yield element("idno", key, type="wikidata" if key == known.qid else "entity")
        yield element("idno", web_url(known.url), type="URI")
        yield element("idno", known.cluster, type="cluster")


class Lists:
    def __init__(self) -> None:
        self.taken: set[str] = set()  # ids, with those that editions have
        self.spans: list[str] = []  # of editions' names that no tag can go around
        self._entries: dict[Key, _Entry] = {}
        self._stems: Counter[str] = Counter()

    def refer(self, mention: Mention) -> str:
        """Enters a mention, and gives the pointer to its entry."""
        is_known = mention.entity is not None or mention.cluster is not None
        key = key_of(mention) if is_known else (None, None, spelling(mention))
        if key not in self._entries:
            self._entries[key] = _Entry(
                self._new_id(mention), replace(mention, candidates=None, explanation=None)
            )
        entry = self._entries[key]
        entry.spellings[spelling(mention)] += 1
        entry.types[mention.type] += 1
        return f"#{entry.id}"

    def _new_id(self, mention: Mention) -> str:
        """It starts with a letter, and so is no anchor's."""
        stem = "-".join(re.findall("[a-z0-9]+", fold(mention.entity or mention.cluster or "")))[:_LONGEST_ID]
        return self.new_id(stem if stem[:1].isalpha() else f"id-{stem}")

    def new_id(self, stem: str) -> str:
        while True:
            self._stems[stem] += 1
            if (new := stem if self._stems[stem] == 1 else f"{stem}.{self._stems[stem]}") not in self.taken:
                self.taken.add(new)
                return new

    def stand_off(self, xmlns: str | None = None) -> Iterator[str]:
        """Neither it nor a list may be empty."""
        if not (self._entries or self.spans):
            return
        yield f"{tag('standOff', xmlns=xmlns)}\n"
        for kind, (outer, inner) in _LIST_TAGS.items():
            if entries := [entry for entry in self._entries.values() if entry.type == kind]:
                yield f"<{outer}>\n"
                yield from (
                    f"{tag(inner, xml_id=each.id)}{''.join(each.content())}</{inner}>\n" for each in entries
                )
                yield f"</{outer}>\n"
        if self.spans:
            yield from (f"{each}\n" for each in ["<spanGrp>", *self.spans, "</spanGrp>"])
        yield "</standOff>\n"
