"""MediaWiki XML exports, plain or compressed, as records."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlsplit

from lxml import etree

from denota.build.sources.chunks import damaged, read_chunks, read_start
from denota.build.sources.records import Item, Record, Skipped, Source, SourceBatch
from denota.build.sources.wikipedia.disambiguation import Disambiguations
from denota.build.sources.wikipedia.infobox import Infoboxes
from denota.build.sources.wikipedia.wikitext import Scanner
from denota.errors import DenotaError
from denota.kb.schema import NameKind
from denota.text.languages import language_codes

_PAGE_END = b"</page>"
_TITLE = re.compile(rb"<title>([^<]*)")
_REDIRECT = re.compile(r"\s*+#(?:REDIREC|REDIRECIONAMENTO)\w*+\s*+:?\s*+\[\[([^\[\]|]++)", re.I)
_BOLD_NAMES = 6


@dataclass(frozen=True)
class Site:
    lang: str
    url_prefix: str
    namespaces: tuple[str, ...]
    is_wikipedia: bool = False


def dump_source(path: Path, lang: str | None, threads: int = 1) -> Source:
    site = read_site(path, lang)
    return Source(
        path.name,
        partial(_batches, path, site, threads),
        [path],
        site.lang,
        site.url_prefix,
        site.is_wikipedia,
    )


def read_site(path: Path, lang: str | None) -> Site:
    header = read_start(path).decode("utf-8", "replace").partition("<page>")[0]
    declared = re.search(r'xml:lang="([a-z]+)', header)
    own_lang = declared[1] if declared else None
    lang = lang or own_lang
    if lang not in language_codes():
        found = f"is in the language {lang!r}" if lang else "does not name its language"
        raise DenotaError(
            f"{path} {found}. Denota reads {', '.join(language_codes())}; choose one with --lang."
        )
    base = re.search(r"<base>(https?://[^<]+)</base>", header)
    prefix = f"https://{lang}.wikipedia.org/wiki/"
    is_wikipedia = bool(base and urlsplit(base[1]).netloc.endswith(".wikipedia.org"))
    if base and (lang == own_lang or not is_wikipedia):
        prefix = re.sub(r"(?<=[/=])[^/=]*$", "", html.unescape(base[1]))
    namespaces = re.findall(r"<namespace [^<>]*>([^<]+)</namespace>", header)
    return Site(lang, prefix, tuple(html.unescape(name) for name in namespaces), is_wikipedia)


def _batches(path: Path, site: Site, threads: int) -> Iterator[SourceBatch]:
    for chunk, progress in read_chunks(path, _PAGE_END, threads=threads):
        if chunk.endswith(_PAGE_END):
            yield SourceBatch(partial(read_pages, chunk, site), progress)
        elif not chunk.rstrip().endswith(b"</mediawiki>"):
            raise damaged(path)


def read_pages(xml: bytes, site: Site) -> Iterator[Item]:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    for piece in xml.split(_PAGE_END)[:-1]:
        try:
            record = _record(etree.fromstring(piece[piece.index(b"<page>") :] + _PAGE_END, parser), site)
        except Exception as error:  # One bad page must not cost a build of hours.
            title = _TITLE.search(piece)
            yield Skipped(title[1].decode("utf-8", "replace") if title else "(no title)", str(error))
        else:
            if record:
                yield record


@cache
def _readers(site: Site) -> tuple[Scanner, Infoboxes, Disambiguations]:
    return Scanner(site.lang, site.namespaces), Infoboxes(site.lang), Disambiguations(site.lang)


def _record(element: etree._Element, site: Site) -> Record | None:
    scanner, infoboxes, disambiguations = _readers(site)
    title = element.find("title").text
    revision = element.findall("revision")[-1]
    namespace = element.findtext("ns") or ("0" if scanner.article(title) else "")
    if namespace != "0" or revision.findtext("model", "wikitext") != "wikitext":
        return None
    wikitext = revision.findtext("text") or ""
    record = Record(title, title, page_id=int(element.findtext("id")))

    redirect, written = element.find("redirect"), _REDIRECT.match(wikitext)
    if redirect is not None or written:
        target = (redirect is not None and redirect.get("title")) or (written[1] if written else "")
        # A redirect that leaves the articles points at itself, and is dropped with the cycles.
        record.redirect = scanner.article(target) or title
        return record

    page = scanner.scan(wikitext)
    record.text, record.links = page.text, page.links
    record.aliases = [(name, NameKind.BOLD) for name in page.bold[:_BOLD_NAMES]]
    infoboxes.describe(record, page)
    record.disambiguation = "__DISAMBIG__" in wikitext or disambiguations.is_sure(title, page)
    record.maybe_disambiguation = not record.disambiguation and disambiguations.is_likely(page)
    return record
