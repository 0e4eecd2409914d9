import json
import re
import shutil

import pytest
from helpers import ROOT, opened
from mirror import JOBS, PARTS, Mirror, serving

from denota.build import builder
from denota.build.install import wikipedia
from denota.build.install.forecast import Forecast
from denota.build.install.unfinished import download_folder
from denota.build.lineage import describe_download, dropped
from denota.build.options import BuildOptions
from denota.build.sources.wikipedia import selection
from denota.build.sources.wikipedia.web import Server
from denota.errors import DenotaError
from denota.kb.additions import changing_additions, read_additions
from denota.kb.catalog.shipped import well_known_folder
from denota.kb.folder import home_of
from denota.support.homes import cache_folder, installed_folder
from denota.support.progress import Progress


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setattr(selection, "QUICK_TEXT", 2 * len(PARTS["p2p2"]))
    with serving(Mirror()) as server:
        server.add_run("20261101")
        yield server


@pytest.fixture
def get(run, mirror):
    return lambda *options: run("get", "pt", "--mirror", mirror.url, "--jobs", 1, *options)


def downloads():
    return sorted(path.name for path in cache_folder().rglob("ptwiki-*"))


def interrupt(*_):
    raise KeyboardInterrupt


def killed_in(module, function, get, *options):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(module, function, interrupt)
        get(*options)


def test_it_installs_refreshes_and_changes_size(get, mirror):
    said, folder = get(), installed_folder("pt")
    assert "ptwiki of 20261101, quick: 2 of 4 parts" in said
    for line in "Download ", "Disk ", "Time ", "no geo_tags", "no list of pages":
        assert said.index(line) < said.index("Downloading")
    kb = opened(folder)
    assert (len(kb), kb.entity(kb.find("Página 2")).qid, downloads()) == (2, "Q2", [])
    for aligned in folder, home_of(well_known_folder()):
        assert list((aligned / "derived" / "twins").glob("*/pairs.npz"))

    mirror.fetched()
    assert ("up to date" in get(), mirror.fetched()) == (True, [])

    with changing_additions(folder) as additions:
        additions.entries["c1"] = {"id": "c1", "name": "Ana Okafor"}
    (folder / "models").mkdir()
    (folder / "models" / "mine.npz").write_bytes(b"mine")
    get("--size", "full")
    mirror.add_run("20261201")
    assert "ptwiki of 20261201, full" in get()
    assert len(opened(folder)) == 4
    get("--size", "quick")
    assert (len(opened(folder)), list(read_additions(folder).entries)) == (2, ["c1"])
    assert ((folder / "models" / "mine.npz").read_bytes(), downloads()) == (b"mine", [])


def test_the_manual_has_what_is_announced_for_a_real_listing(tmp_path):
    # From enwiki's dumpstatus.json of 2024-08-01. The last two parts' sizes are made up.
    megabytes = {"index": 262, "p2p": 283, "p30p": 377, "p100p": 400, "p4000p": 400}
    megabytes |= {"page.sql": 2207, "page_props": 434, "redirect": 168, "geo_tags": 49}
    sizes = {name: size * 10**6 for name, size in megabytes.items()}
    with serving(Mirror()) as mirror:
        mirror.add_run("20240801", wiki="enwiki", tables=dict.fromkeys(JOBS, b""), index="whole", sizes=sizes)
        chosen = selection.select_quick(Server(mirror.url, None, Progress()), "enwiki")
    announced = "\n".join(list(Forecast.of(chosen, tmp_path).lines("quick"))[1:3])
    manual = (ROOT / "docs" / "kb.md").read_text(encoding="utf-8")
    gigabytes = re.compile(r"([\d.]+)\sGB")
    assert gigabytes.findall(manual)[:3] == gigabytes.findall(announced) != []


def test_one_share_rises_over_all_the_stages(mirror, monkeypatch):
    class Recorded(Progress):
        def update(self, task, share):
            shares.setdefault(task.split()[0], []).append(share)

    shares, progress = {}, Recorded()
    server = Server(mirror.url, None, progress)
    wikipedia.get_wikipedia(wikipedia.Request("pt"), server, BuildOptions(), progress)
    stages = [shares.pop(task) for task in ("Looking", "Downloading", "Opening")]
    building = [share for each in shares.values() for share in each]
    assert max(stages[1]) <= min(building) <= max(building) <= min(stages[2]) < 1


def test_a_kill_at_any_stage_repeats_nothing_even_after_a_newer_run(get, mirror, monkeypatch):
    killed_in(builder, "build", get)
    assert len(mirror.fetched()) == 3
    mirror.add_run("20261201")
    killed_in(wikipedia, "open_in_default", get)
    monkeypatch.setattr(builder, "build", interrupt)
    assert "Installed pt" in get()
    assert (mirror.requests, downloads()) == ([], [])
    assert "20261101" in opened(installed_folder("pt")).manifest.sources[0]["name"]


def test_downloads_of_an_abandoned_run_are_removed(get, mirror):
    killed_in(builder, "build", get, "--size", "full")
    mirror.add_run("20261201")
    killed_in(builder, "build", get)
    assert {name.split("-")[1] for name in downloads()} == {"20261201"}


def test_a_run_that_leaves_the_server_is_given_up(get, mirror):
    killed_in(wikipedia, "download", get)
    mirror.files.clear()
    mirror.add_run("20261201")
    with pytest.raises(DenotaError, match="to take its newest dump"):
        get()
    killed_in(builder, "build", get)
    assert len(downloads()) == 3


def test_kept_downloads_are_used_and_never_removed(get, mirror):
    get("--keep-downloads")
    kept = downloads()
    assert mirror.fetched() == kept == sorted(path.name for path in cache_folder().glob("dumps/ptwiki/*/*"))
    get("--size", "full")
    assert (len(mirror.fetched()), downloads()) == (2, kept)


def test_what_a_refresh_refuses_and_what_it_mends(get, mirror):
    get()
    mirror.files.clear()
    mirror.add_run("20261001")
    assert "older than yours" in get()
    mirror.add_export("2026-12-01")
    del mirror.files["/ptwiki/20261001/dumpstatus.json"]
    with pytest.raises(DenotaError, match="it has Wikidata ids"):
        get("--replace")
    mirror.files.clear()
    mirror.add_run("20261101", parts={"p2p2": PARTS["p2p2"]})
    with pytest.raises(DenotaError, match=r"would drop .*p30p30"):
        get()
    assert downloads() == []
    mirror.add_run("20261101")
    (table,) = installed_folder("pt").glob("tables-*/wiki/facts.common")
    table.write_bytes(bytes(table.stat().st_size))
    assert ("Installed" in get(), any(table.read_bytes())) == (True, True)


def test_a_large_first_part_and_a_small_disk_are_told_before_any_download(get, mirror, monkeypatch, capsys):
    mirror.add_run("20261101", sizes={".xml": 2400 * 10**6}, tables={})
    usage = shutil.disk_usage(".")._replace(free=10**9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(DenotaError, match=r"has 1\.0 GB free"):
        get()
    said = capsys.readouterr().err
    assert ("offers is 2.4 GB" in said, "no Wikidata ids" in said, mirror.fetched()) == (True, True, [])


def test_two_at_once(get):
    with download_folder("ptwiki"), pytest.raises(DenotaError, match="Another process"):
        get()


@pytest.mark.parametrize("options", [["--size", "huge"], ["--name", "x"]])
def test_wrong_options(get, mirror, options):
    with pytest.raises(DenotaError, match=options[0]):
        get(*options)
    assert mirror.requests == []


def dump(date, *tables, last_pages=(100,)):
    wiki = "https://pt.wikipedia.org/wiki/"
    names = (f"ptwiki-{date}-pages-articles1.xml-p1p{last}.bz2" for last in last_pages)
    return [
        *({"name": name, "size": 10**9, "wiki": wiki} for name in names),
        *(
            {"name": f"ptwiki-{date}-{table}", "size": 10**8 if "index" in table else 10**9}
            for table in tables
        ),
    ]


PAGE, REDIRECT, INDEX = "page.sql.gz", "redirect.sql.gz", "pages-articles-multistream-index2.txt-p1p9.bz2"


@pytest.mark.parametrize(
    ("later", "losses"),
    [
        (dump(20270101, PAGE, REDIRECT), 0),
        (dump(20270101, INDEX, REDIRECT), 0),
        (dump(20270101, PAGE), 1),
        (dump(20270101), 2),
        (dump(20270101, last_pages=(100, 900)), 0),
        (describe_download("ptwiki"), 0),
    ],
)
def test_the_listing_and_redirects_are_dated_and_a_whole_dump_needs_neither(kb, later, losses):
    manifest = json.loads((kb / "denota.json").read_text())
    (kb / "denota.json").write_text(json.dumps(manifest | {"sources": dump(20260101, PAGE, REDIRECT)}))
    assert len(dropped(kb, later)) == losses
