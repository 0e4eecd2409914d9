"""Tiny real objects for tests."""

import gzip
import json
import random
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pytest

from denota.build.builder import build
from denota.build.options import BuildOptions
from denota.build.sources.discover import find_sources
from denota.documents import Document
from denota.kb.built import BuiltKb
from denota.pipeline.presets import method_for
from denota.pipeline.recognize.recognizer import SpanFinder
from denota.pipeline.registry import GROUPS
from denota.pipeline.retrieve.candidates import retrieve
from denota.pipeline.settings import Settings
from denota.support.progress import Progress

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
DATA = ROOT.parent / "shared" / "data"
OUTSIDE = re.compile(r"https?://(?!127\.0\.0\.1[:/])")
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real data is not beside this checkout")


def dump_xml(pages, lang="en", first_id=1):
    body = "".join(
        f"<page><title>{escape(title)}</title><ns>0</ns><id>{number}</id>"
        f"<revision><text>{escape(text)}</text></revision></page>\n"
        for number, (title, text) in enumerate(pages.items(), first_id)
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{lang}">\n{body}</mediawiki>\n'.encode()


def opened(folder):
    """As it was built, and with its `folder` and `manifest` at hand."""
    built = BuiltKb(folder)
    kb = built.layers[0] if len(built.layers) == 1 else built.space(folder.name)
    kb.folder, kb.manifest = folder, built.manifest
    return kb


def build_kb(paths, folder, **options):
    chosen = BuildOptions(**options)
    build(find_sources(paths, chosen.lang), folder, chosen, Progress())
    return opened(folder)


def list_kb(folder, rows, **options):
    """From an entity file's text."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.with_suffix(".csv").write_text(rows, encoding="utf-8")
    return build_kb([folder.with_suffix(".csv")], folder, **options).folder


def wiki_kb(folder, pages, lang="en", **options):
    folder.mkdir(exist_ok=True)
    (folder / "dump.xml").write_bytes(dump_xml(pages, lang))
    return build_kb([folder / "dump.xml"], folder / "kb", **options)


def meanings(kb, key):
    """Each entity that a key leads to, with its links under that name."""
    return {kb.id(entity): links for entity, links, _, _ in kb.named(key).tolist()}


def denota(*arguments, stdin=b"", cwd=None):
    done = subprocess.run(
        [sys.executable, "-m", "denota", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def links(document):
    return {mention.text: mention.entity for mention in document.mentions}


def numbered(clusters):
    """Each cluster as its place in the order of first appearance."""
    numbers = {}
    assert all(re.fullmatch(r"NIL\d+", cluster) for cluster in clusters)
    return [numbers.setdefault(cluster, len(numbers) + 1) for cluster in clusters]


def batch_of(kb, *documents, settings=Settings(), alone=False):  # noqa: B008
    """Of short documents of one kind. `alone` leaves out the names that were not asked for."""
    finder = SpanFinder()
    checked = [finder.check(kb, each, each.lang or "en") for each in documents]
    tokens = finder.tokenize(checked)
    spans = finder.propose(kb, tokens, checked)
    (batch,) = method_for(settings).batches(kb, tokens, spans.where(spans.is_asked | (not alone)), checked)
    return batch


def feature_table(kb, text, spans, *groups, alone=False):
    """Each candidate's features, by its id. Every candidate counts as a provisional winner."""
    batch = batch_of(kb, Document(text, spans=spans), alone=alone)
    candidates = retrieve(batch)
    candidates = replace(candidates, draft_probability=np.ones(len(candidates)))
    table = {
        name: values for group in groups for name, values in GROUPS[group].compute(batch, candidates).items()
    }
    return {
        kb.id(entity): {name: float(values[row]) for name, values in table.items()}
        for row, entity in enumerate(candidates.entity)
    }


def generated_pages(count=400):
    """A wiki of people who share surnames, and whose articles and links keep to their own trade."""
    chance = random.Random(0)
    trades = [
        [f"{trade}{letter}" for letter in "abcdefgh"] for trade in ("song", "law", "sport", "art", "war")
    ]
    people = [
        (f"{given} {surname}", trade)
        for surname in ["Silva", "Jones", "Ortega", "Weber", "Rossi", "Novak"]
        for trade, given in enumerate(["Ana", "Bruno", "Carla", "Diego", "Elena"])
    ]

    def prose(trade):
        colleagues = chance.sample([name for name, own in people if own == trade], 6)
        return " ".join(
            f"The {' '.join(chance.sample(trades[trade], 4))} of [[{name}|{name.split()[1]}]] is known."
            for name in colleagues
        )

    pages = {
        name: f"{{{{Infobox person}}}}'''{name}''' does {' '.join(trades[trade])}."
        for name, trade in people[:-4]
    }
    return pages | {f"Story {number}": prose(number % 5) for number in range(count)}


def wikidata_json(items):
    """From (id, site, title, further fields)."""
    lines = [
        json.dumps({"type": "item", "id": qid, "sitelinks": {site: {"title": title}}, **more})
        for qid, site, title, more in items
    ]
    return "[\n" + ",\n".join(lines) + "\n]\n"


def start(*arguments, **options):
    # A shell starts background jobs deaf to Ctrl-C, and their children inherit that.
    return subprocess.Popen(
        [sys.executable, "-m", "denota", *map(str, arguments)],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    )


def wait_until(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def sql_table(table, columns, rows):
    """From tuples of numbers, text and None."""

    def written(value):
        if isinstance(value, str):
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return "NULL" if value is None else str(value)

    declared = ",\n".join(f"  `{column}` int" for column in columns.split())
    tuples = ",".join(f"({','.join(map(written, row))})" for row in rows)
    return gzip.compress(
        f"CREATE TABLE `{table}` (\n{declared}\n);\nINSERT INTO `{table}` VALUES {tuples};\n".encode()
    )


def with_its_country(entity):
    """The example wiki's places had none in a release, and now have the one that their words name."""
    gained = dict.fromkeys(["Paris", "France"], "France") | dict.fromkeys(
        ["Paris, Texas", "Dallas", "Houston", "New Orleans", "Texas", "United States"], "United States"
    )
    return entity | {"country": gained.get(entity["id"], entity["country"])}
