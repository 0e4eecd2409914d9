"""Grow a dump run of English Wikipedia's size and shape from the en sample and its tables.

    grow_run.py DATA FOLDER quick|full [SCALE]

`quick` is what `denota get en` downloads: 700 MB of text, and tables of 7 million articles and 11 million redirects.
It holds the real sample and tables. The rest of its text is copies of the sample's linked articles, with their rare
words respelt and their rare links sent to made-up pages, so the well-known pages' counts grow as in a real dump.

`full` is a fiftieth of a whole dump, with its ratio of pages to text. It is cut from real wikitext alone.
"""

import bz2
import gzip
import random
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

RUN = "enwiki-20260101"
ARTICLES, REDIRECTS, QUICK_MB, FULL_MB = 7_000_000, 11_000_000, 700, 25_000
FULL_SHARE = 1 / 50
FIRST_ID = 10_000_000  # past the real pages'
RED_LINKS, DESCRIBED, PICTURED, LOCATED = 0.08, 0.85, 0.45, 0.18
RARE = 2  # uses of a word or a link, at most
CONSONANTS = "bcdfgjlmnprstvz"
PIECE = re.compile(r"(\[\[[^\[\]:&\n]+\]\]|[^\W\d_]{4,})")
HEAD = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">\n'
    "<siteinfo><dbname>enwiki</dbname><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>\n"
)
STRING = r"'((?:[^'\\]|\\.)*)'"


@dataclass
class Wiki:
    """Made-up pages. A page's id is FIRST_ID plus its place among the articles and then the redirects."""

    articles: list[str]
    redirects: list[str]
    targets: list[int]  # of the redirects
    fame: np.ndarray  # the cumulative share of links, by article


@dataclass
class Pool:
    """Wikitext as a sequence of pieces, in which a NUL parts the articles."""

    pieces: list[str]
    sequence: np.ndarray
    changing: list[int]
    articles: int
    megabytes: float


@cache
def cipher(seed: int) -> dict[int, int]:
    shuffled = "".join(random.Random(seed).sample(CONSONANTS, len(CONSONANTS)))
    return str.maketrans(CONSONANTS + CONSONANTS.upper(), shuffled + shuffled.upper())


def real_table(data: Path, table: str) -> str:
    folder = data / ("wiki" if table == "geo_tags" else "wiki-tables") / "enwiki"
    return gzip.decompress((folder / f"{RUN}-{table}.sql.gz").read_bytes()).decode()


def make_wiki(data: Path, articles: int, redirects: int) -> Wiki:
    """A title is the start of one real title and the end of another, so that real names gain many rivals."""
    chance = random.Random(0)
    rows = re.findall(rf"^\(\d+,0,{STRING}", real_table(data, "page"), re.M)
    real = [re.sub(r"\\(.)", r"\1", title).replace("_", " ") for title in rows]
    taken = set(real)
    halves = [title.partition(" ") for title in real]
    ends = [end for _, _, end in halves if end]

    def new_title(like: str = "") -> str:
        while True:
            start, _, end = like.partition(" ") if like else chance.choice(halves)
            if like:
                title = chance.choice([like.capitalize(), f"{end}, {start}", f"{start} {start[0]}. {end}"])
            else:
                title = f"{start} {chance.choice(ends)}" if end else start
            if title in taken or chance.random() < 0.25:
                *rest, last = title.split(" ")
                title = " ".join([*rest, last.translate(cipher(chance.randrange(40)))])
            if title not in taken and title[0] == title[0].upper() and len(title) < 100:
                taken.add(title)
                return title
            like = ""

    titles = [new_title() for _ in range(articles)]
    weights = np.random.default_rng(0).lognormal(0, 1.9, articles)
    targets = np.random.default_rng(0).choice(articles, redirects, p=weights**0.5 / (weights**0.5).sum())
    others = [new_title(titles[at] if " " in titles[at] and chance.random() < 0.6 else "") for at in targets]
    return Wiki(titles, others, targets.tolist(), weights.cumsum() / weights.sum())


def linked_texts(data: Path) -> Iterator[str]:
    """Still escaped."""
    for path in [*(data / "wiki" / "enwiki").glob("*.xml.bz2"), *(data / "native" / "dumps").glob("enwiki*")]:
        for text in re.findall(r"<text[^>]*>([^<]*)", bz2.decompress(path.read_bytes()).decode()):
            if text.count("[[") > 5:
                yield text


def cut_to_articles(texts: list[str]) -> list[str]:
    """At paragraphs, to a whole wiki's mean length, with as many stubs."""
    chance, whole = random.Random(0), "\n\n".join(texts)
    wanted = len(bz2.compress(whole.encode())) / 1e6 * ARTICLES / FULL_MB
    lengths = np.array([chance.lognormvariate(0, 1.1) for _ in range(round(wanted))])
    cuts = [whole.find("\n\n", int(at)) for at in lengths.cumsum()[:-1] / lengths.sum() * len(whole)]
    return [whole[start:end].strip() for start, end in zip([0, *cuts], [*cuts, len(whole)], strict=True)]


def make_pool(texts: list[str], *, keeps_known_links: bool) -> Pool:
    numbers: dict[str, int] = {}
    whole = "\0".join(texts)
    sequence = np.array([numbers.setdefault(piece, len(numbers)) for piece in PIECE.split(whole)])
    uses: Counter[str] = Counter()
    for piece, count in zip(numbers, np.bincount(sequence).tolist(), strict=True):
        uses[target_of(piece)] += count
    changing = [
        number
        for piece, number in numbers.items()
        if PIECE.fullmatch(piece)
        and (uses[target_of(piece)] <= RARE or (piece[0] == "[" and not keeps_known_links))
    ]
    return Pool(list(numbers), sequence, changing, len(texts), len(bz2.compress(whole.encode())) / 1e6)


def target_of(piece: str) -> str:
    return piece.removesuffix("]]").partition("|")[0]


def copy_of(pool: Pool, wiki: Wiki, copy: int) -> list[str]:
    chance, pieces = random.Random(copy), np.array(pool.pieces, object)
    drawn = wiki.fame.searchsorted(np.random.default_rng(copy).random(len(pool.changing)) * 0.999999)
    for number, article in zip(pool.changing, drawn.tolist(), strict=True):
        piece, title = pieces[number], escape(wiki.articles[article])
        if piece[0] != "[" or chance.random() < RED_LINKS:
            pieces[number] = piece.translate(cipher(copy))
        elif "|" in piece:
            *start, last = title.partition(" (")[0].split(" ")
            labels = [last, " ".join(start) or last, title.lower(), piece[:-2].partition("|")[2]]
            pieces[number] = f"[[{title}|{chance.choice(labels)}]]"
        else:
            pieces[number] = f"[[{title}]]"
    return "".join(pieces[pool.sequence]).split("\0")


def page(number: int, title: str, text: str) -> str:
    return (
        f"<page><title>{escape(title)}</title><ns>0</ns><id>{FIRST_ID + number}</id>"
        f"<revision><model>wikitext</model><text>{text}</text></revision></page>\n"
    )


def write_part(copy: int, copies: int, folder: Path, with_redirects: bool) -> None:
    first = copy * POOL.articles
    texts = enumerate(copy_of(POOL, WIKI, copy), first)
    pages = [page(number, WIKI.articles[number], text) for number, text in texts]
    for at in range(copy, len(WIKI.redirects), copies) if with_redirects else ():
        target = escape(WIKI.articles[WIKI.targets[at]])
        pages.append(page(len(WIKI.articles) + at, WIKI.redirects[at], f"#REDIRECT [[{target}]]"))
    ids = f"p{FIRST_ID + first}p{FIRST_ID + first + POOL.articles - 1}"
    path = folder / f"{RUN}-pages-articles-multistream{copy + 2}.xml-{ids}.bz2"
    path.write_bytes(bz2.compress(f"{HEAD}{''.join(pages)}</mediawiki>\n".encode()))


def quoted(title: str) -> str:
    return "'" + title.replace("\\", "\\\\").replace("'", "\\'").replace(" ", "_") + "'"


def made_up_rows(data: Path, table: str) -> Iterator[str]:
    chance, articles = random.Random(0), list(enumerate(WIKI.articles, FIRST_ID))
    if table == "page":
        for number, title in enumerate(WIKI.articles + WIKI.redirects):
            rest = (
                f"{chance.random():.12f},'20260101000000',NULL,{chance.randrange(10**9)},3000,'wikitext',NULL"
            )
            yield f"{FIRST_ID + number},0,{quoted(title)},{int(number >= len(articles))},0,{rest}"
    elif table == "redirect":
        for number, target in enumerate(WIKI.targets, FIRST_ID + len(articles)):
            yield f"{number},0,{quoted(WIKI.articles[target])},'',''"
    elif table == "page_props":
        descriptions = re.findall(rf"'wikibase-shortdesc',{STRING}", real_table(data, table))
        for number, title in articles:
            if chance.random() < PICTURED:
                yield f"{number},'page_image_free',{quoted(f'{title} {chance.randrange(2026)}.jpg')},NULL"
            if chance.random() < DESCRIBED:
                yield f"{number},'wikibase-shortdesc','{chance.choice(descriptions)}',NULL"
            yield f"{number},'wikibase_item','Q{2 * 10**8 + number * 7919 % 10**8}',NULL"
    else:
        columns = re.findall(r"^\s*`(\w+)`", real_table(data, table), re.M)
        for number, _ in articles:
            if chance.random() < LOCATED:
                lat, lon = f"{chance.uniform(-50, 70):.5f}", f"{chance.uniform(-180, 180):.5f}"
                row = {
                    "gt_page_id": number,
                    "gt_globe": "'earth'",
                    "gt_primary": 1,
                    "gt_lat": lat,
                    "gt_lon": lon,
                }
                yield ",".join(str(row.get(column, "NULL")) for column in columns)


def write_table(data: Path, table: str, folder: Path, with_real_rows: bool) -> None:
    real = real_table(data, table)
    with gzip.open(folder / f"{RUN}-{table}.sql.gz", "wt", 4, "utf-8") as file:
        file.write(real if with_real_rows else real.partition("INSERT INTO")[0])
        file.writelines(statements(table, made_up_rows(data, table)))


def statements(table: str, rows: Iterable[str]) -> Iterator[str]:
    held = []
    for row in rows:
        held.append(row)
        if len(held) == 5000:
            yield f"INSERT INTO `{table}` VALUES\n(" + "),\n(".join(held) + ");\n"
            held = []
    yield f"INSERT INTO `{table}` VALUES\n(" + "),\n(".join(held) + ");\n" if held else ""


def main(data: Path, folder: Path, size: str, scale: float) -> None:
    global POOL, WIKI  # which the forked workers share
    folder.mkdir(parents=True, exist_ok=True)
    texts = list(linked_texts(data))
    if is_quick := size == "quick":
        (sample,) = (data / "wiki" / "enwiki").glob("*.xml.bz2")
        (folder / f"{RUN}-pages-articles-multistream1.xml-p1p{FIRST_ID - 1}.bz2").write_bytes(
            sample.read_bytes()
        )
        POOL = make_pool(texts, keeps_known_links=True)
        copies = round((scale * QUICK_MB - sample.stat().st_size / 1e6) / POOL.megabytes)
        real = Counter(re.findall(r"^\(\d+,0,'.*',([01]),[01],", real_table(data, "page"), re.M))
        WIKI = make_wiki(data, int(scale * ARTICLES) - real["0"], int(scale * REDIRECTS) - real["1"])
    else:
        POOL = make_pool(
            cut_to_articles([text for text in texts if "&lt;ref" in text]), keeps_known_links=False
        )
        copies = round(scale * FULL_SHARE * FULL_MB / POOL.megabytes)
        WIKI = make_wiki(data, copies * POOL.articles, copies * POOL.articles * REDIRECTS // ARTICLES)
    tables = ["page_props", "geo_tags", *(["page", "redirect"] if is_quick else [])]
    with ProcessPoolExecutor(2, get_context("fork")) as pool:
        jobs = [pool.submit(write_table, data, table, folder, is_quick) for table in tables]
        jobs += [pool.submit(write_part, copy, copies, folder, not is_quick) for copy in range(copies)]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], float(sys.argv[4]) if sys.argv[4:] else 1.0)
