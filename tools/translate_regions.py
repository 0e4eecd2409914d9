"""Write the gazetteer's table of translated names of first-level regions, from Unicode CLDR.

    python tools/translate_regions.py CLDR/common/subdivisions

Babel leaves this part of CLDR out. Debian has it in unicode-cldr-core.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from lxml import etree
from rapidfuzz import fuzz

from denota.build.sources.gazetteer.aliases import TRANSLATED_REGIONS, written_names
from denota.build.sources.gazetteer.tables import NAMES_APART, divisions
from denota.text.normalize import name_key

LANGUAGES = ("en", "pt", "es")
HEADER = """\
# Made by tools/translate_regions.py from Unicode CLDR, under the terms in CLDR-LICENSE.txt.
# ISO 3166-2 code\tnames\tthe same without the words for a kind of region
"""
KIND_OF_REGION = re.compile(
    r"(?:prov[ií]ncia|regi[ãó][on]|estado|departamento|distrito|condado|[oó]blast|krai|rep[uú]blica|voivod\w+"
    r"|prefe\w+|go[bv]ern\w+|cant[ãó][on]|munic[ií]p\w+|comunidade?|par\w+quia|territ[oó]rio|emira[dt]o|rai[oó]n)"
    r"(?: aut[oóô]nom[ao])? (?:d[aeo]s?|del) (?=\w)",
    re.IGNORECASE,
)
# Alone, these mean the sea that the region is named after.
SEA = re.compile(r"Mar |.* Sea$")
ALIKE = 75


def read_names(folder: Path) -> dict[str, list[str]]:
    names = defaultdict(list)
    for language in LANGUAGES:
        for element in etree.parse(folder / f"{language}.xml").iter("subdivision"):
            # Footnote marks and brackets tell namesakes apart.
            name = re.sub(r"[¹²³]| \(.*|,.*", "", element.text).strip()
            names[element.get("type")] += [each for each, _ in written_names([name])]
    return names


def bare(name: str) -> str:
    return name[found.end() :] if (found := KIND_OF_REGION.match(name)) else name


def likeness(name: str, keys: set[str]) -> float:
    return max(fuzz.ratio(name_key(bare(name)), key) for key in keys)


def main(folder: Path) -> None:
    translated = read_names(folder)
    countries = defaultdict(dict)
    for row in divisions():
        if row.iso_code and int(row.level) <= 1:
            names = [row.name, *filter(None, row.aliases.split(NAMES_APART))]
            countries[row.country][row.iso_code] = set(map(name_key, names))
    lines = []
    for regions in countries.values():
        for code, known in regions.items():
            names = translated[code.replace("-", "").lower()]
            others = {""}.union(*(keys for other, keys in regions.items() if other != code))
            # ISO gives old codes to other regions, and CLDR's languages follow at their own pace.
            if not any(likeness(name, known) >= ALIKE for name in names):
                continue
            names = [n for n in names if likeness(n, others) < max(ALIKE, likeness(n, known))]
            whole = {name_key(name): name for name in names if name_key(name) not in known}
            short = {name_key(name): name for name in map(bare, names)}
            short = {key: name for key, name in short.items() if key not in known and key not in whole}
            whole, short = ([n for n in each.values() if not SEA.match(n)] for each in (whole, short))
            if whole:
                lines.append("\t".join([code, ",".join(whole), ",".join(short)]).rstrip())
    TRANSLATED_REGIONS.write_text(HEADER + "\n".join(sorted(lines)) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
