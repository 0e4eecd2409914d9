"""The terms under which a KB's content may be passed on."""

import re
from collections import defaultdict

from denota.build.lineage import Described, dated_kind, file_names, wikipedia_prefix
from denota.kb.folder import Manifest
from denota.support.safe import without_controls

_WIKIPEDIA = (
    "Wikipedia, by its contributors. CC BY-SA 4.0: https://creativecommons.org/licenses/by-sa/4.0/\n"
    "Credit them, and pass on what you make of it under the same licence. Each entity's URL leads to its authors."
)
_WIKIDATA = "Wikidata. CC0 1.0: https://creativecommons.org/publicdomain/zero/1.0/"
_GEONAMES = "GeoNames (https://www.geonames.org). CC BY 4.0: https://creativecommons.org/licenses/by/4.0/"
_CLDR = "Unicode CLDR. Unicode License: https://www.unicode.org/license.txt"
_CODES = "The names and codes of ISO 3166 and UN M49, under their publishers' terms."
_DENOTA = "Denota's own lists of names. MIT licence."
_DBPEDIA = "DBpedia. CC BY-SA 3.0: https://creativecommons.org/licenses/by-sa/3.0/"
_TAC = (
    "The TAC-KBP KB, from the Linguistic Data Consortium. Your agreement with them may forbid passing it on."
)
_OWN = "Files of whoever built this KB, under their own terms. Ask before you pass them on."
_ADDED = (
    "What the owner of this KB added or trained, under their own terms and those of the data that they used."
)
_BY_NAME = {
    "GeoNames": [_GEONAMES],
    "the world gazetteer": [_GEONAMES, _CLDR, _CODES, _DENOTA],
    "demonyms and abbreviations": [_CLDR, _DENOTA],
    "the TAC KB": [_TAC],
    "the TAC subset": [_TAC],
}
_WIKIPEDIA_URL = re.compile(r"(?:https?:)?//[\w-]+\.wikipedia\.org/")
_DBPEDIA_FILE = re.compile(r"instance[-_]types.*\.(?:ttl|nt)\b")


def licences(manifest: Manifest, made_by_user: list[str]) -> str:
    covered: dict[str, list[str]] = defaultdict(list)
    wikis = [source["wiki"] for source in manifest.sources if source.get("wiki")]
    for source in manifest.sources:
        for terms in _terms(source, wikis):
            covered[terms] += file_names(source)
    if made_by_user:
        covered[_ADDED] = made_by_user
    sections = ("\n    ".join([terms, *names]) for terms, names in covered.items())
    opening = "This knowledge base was made with Denota, by extracting and indexing the sources below."
    return without_controls("\n\n".join([opening, *sections]) + "\n")


def is_wikipedia(dump: Described) -> bool:
    """Surely so, and therefore public. Where a manifest does not say, the file must have Wikimedia's name."""
    own_name = dump["wiki"] == wikipedia_prefix(dump["name"].partition("-")[0]) and "wiki-" in dump["name"]
    return bool(dump.get("is_wikipedia", own_name))


def _terms(source: Described, wikis: list[str]) -> list[str]:
    """A file that is not surely a public source is taken for the user's own, which grants nothing."""
    kind = dated_kind(source)
    if kind == "wikidata":
        return [_WIKIDATA]
    if wiki := source.get("wiki") or (kind and next(iter(wikis), None)):
        if not _WIKIPEDIA_URL.match(wiki):
            return [f"The wiki at {wiki}, under its own licence."]
        return [_WIKIPEDIA, _WIKIDATA] if kind == "page_props" else [_WIKIPEDIA]
    return [_DBPEDIA] if _DBPEDIA_FILE.match(source["name"]) else _BY_NAME.get(source["name"], [_OWN])
