import errno
import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE

import pytest
from distributed import LocalCluster
from helpers import (
    EXAMPLES,
    build_kb,
    denota,
    dump_xml,
    generated_pages,
    links,
    opened,
    start,
    wait_until,
    wiki_kb,
)

from denota import DenotaError, Linker
from denota.build import builder, journal, reduce
from denota.build.sources.wikipedia.wikitext import Scanner


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    """A dump in 30 parts, so in 30 shards, and the tables of an unbroken build."""
    folder = tmp_path_factory.mktemp("parts")
    pages = list(generated_pages(3000).items())
    for part in range(30):
        (folder / f"part{part}.xml").write_bytes(dump_xml(dict(pages[part::30]), first_id=1000 * part))
    return folder, build_kb([folder], tmp_path_factory.mktemp("whole") / "kb").manifest.files


def shards_done(kb):
    return len(list((kb.parent / ".kb.building" / "shards").glob("*.pages.parquet")))


@pytest.mark.parametrize("stage", ["map", "reduce"])
def test_a_killed_build_goes_on_and_gives_the_same_kb(tmp_path, parts, stage):
    kb = tmp_path / "kb"
    process = start("build", parts[0], "-o", kb, "--jobs", 2, stderr=PIPE)
    wait_until(
        lambda: shards_done(kb) > 5 if stage == "map" else (tmp_path / ".kb.building" / "scratch").exists()
    )
    process.kill()
    process.communicate()  # which also shows that no worker outlives it
    assert not kb.exists()
    assert "Resuming" in denota("build", parts[0], "-o", kb, "--jobs", 1).stderr
    assert opened(kb).manifest.files == parts[1]
    assert list(tmp_path.iterdir()) == [kb]


def test_the_reduce_stage_goes_on_from_any_step(tmp_path, parts, monkeypatch):
    """Each step is stopped once, after all its writing, and no other is run again."""
    begun, steps = [], reduce._steps

    def stopping(step):
        def work(job):
            begun.append(step.work.__name__)
            step.work(job)
            if begun.count(step.work.__name__) == 1:
                raise KeyboardInterrupt

        return step._replace(work=work)

    monkeypatch.setattr(reduce, "_steps", lambda check: list(map(stopping, steps(check))))
    kb = None
    while kb is None:
        with suppress(KeyboardInterrupt):
            kb = build_kb([parts[0]], tmp_path / "kb")
    assert (len(begun), kb.manifest.files) == (2 * len(steps(None)), parts[1])


def test_finished_steps_serve_no_other_options(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(reduce, "_count", lambda _: 1 / 0)
        build_kb([EXAMPLES / "wiki.xml"], tmp_path / "kb")
    people = build_kb([EXAMPLES / "wiki.xml"], tmp_path / "kb", types=frozenset({"PER"}))
    assert people.entity(people.find("NASA")).outside


def test_workers_reduce_to_the_same_tables(tmp_path, parts, monkeypatch):
    monkeypatch.setattr(builder, "WORTH_WORKERS", 0)
    assert build_kb([parts[0]], tmp_path / "kb", jobs=2).manifest.files == parts[1]


def test_a_full_disk_and_then_changed_inputs(tmp_path, parts, monkeypatch):
    dump, kb = shutil.copytree(parts[0], tmp_path / "dump"), tmp_path / "kb"

    def sync(path):
        if path.name.startswith("000010"):
            path.write_bytes(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(journal, "sync", sync)
    with pytest.raises(DenotaError, match="full disk"):
        build_kb([dump], kb)
    (dump / "part7.xml").write_bytes((dump / "part7.xml").read_bytes().replace(b"Story 1", b"Tale 1"))
    said = denota("build", dump, "-o", kb, "--jobs", 1).stderr
    assert "3 of its shards are made again" in said
    assert "7 shards are done" in said
    monkeypatch.undo()
    assert opened(kb).manifest.files == build_kb([dump], tmp_path / "fresh").manifest.files != parts[1]


def test_a_bad_page_is_counted_and_stops_nothing(tmp_path):
    (tmp_path / "dump.xml").write_bytes(
        dump_xml({"Good": "a", "Bad": "BROKEN", "Fine": "b"}).replace(b"BROKEN", b"<&\xff")
    )
    assert (
        "skipped 1 that could not be read, such as Bad"
        in denota("build", tmp_path / "dump.xml", "-o", tmp_path / "kb", "--jobs", 1).stderr
    )
    assert len(opened(tmp_path / "kb")) == 2


@pytest.mark.parametrize(
    "piece",
    [
        "{{",
        "[[",
        "[[a|",
        "<ref>",
        "<!--",
        "{|\n",
        "[//a ",
        "'''",
        "{{nowrap|",
        "[[File:a|",
        "( ",
        "\n ",
        "<a ",
        "__A",
    ],
)
def test_deep_and_unclosed_markup_ends(piece):
    """At this size, anything quadratic would not finish."""
    for closing in "", "}}]]":
        assert Scanner("en").scan("[[Kept]] " + piece * 60_000 + closing * 60_000).links[0].target == "Kept"


def test_a_rebuild_swaps_under_a_reader_and_keeps_the_trained_model(tmp_path):
    kb = build_kb([EXAMPLES / "wiki.xml"], tmp_path / "kb")
    reader = Linker(kb.folder)
    reader.model.save(reader.stack.trained_model_path("default"))
    rebuilt = wiki_kb(tmp_path, {"Other": "Text."})
    assert links(reader.link("Buzz Aldrin left Dallas.")) == {
        "Buzz Aldrin": "Buzz Aldrin",
        "Dallas": "Dallas",
    }
    assert (
        len(rebuilt),
        Linker(rebuilt.folder).stack.trained_model_path("default").exists(),
        len(list(kb.folder.glob("tables-*"))),
    ) == (1, True, 1)


def test_damage_and_newer_formats_are_told(tmp_path, kb):
    assert denota("info", kb, "--verify").returncode == 0
    (facts,) = kb.glob("*/wiki/facts.common")
    facts.write_bytes(facts.read_bytes()[::-1])
    assert "damaged (wiki/facts.common)" in denota("info", kb, "--verify").stderr
    facts.write_bytes(b"")
    with pytest.raises(DenotaError, match=r"damaged \(wiki/facts.common\)"):
        opened(kb)
    (kb / "denota.json").write_text('{"format": 99}')
    with pytest.raises(DenotaError, match="Upgrade Denota"):
        opened(kb)


def test_a_cluster_that_loses_a_worker_gives_the_local_result(tmp_path, parts):
    kb, texts = tmp_path / "kb", tmp_path / "in.jsonl"
    texts.write_text(
        "\n".join(json.dumps({"text": f"The songa of Silva and Ana Okafor {n}."}) for n in range(300))
    )
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster,
        ThreadPoolExecutor() as thread,
    ):

        def run_and_kill(midway, *arguments):
            running = thread.submit(denota, *arguments, "--scheduler", cluster.scheduler_address)
            wait_until(midway)
            os.kill(next(iter(cluster.workers.values())).pid, signal.SIGKILL)
            assert running.result().returncode == 0

        run_and_kill(lambda: shards_done(kb) > 3, "build", parts[0], "-o", kb)
        cluster.wait_for_workers(2)
        spool = tmp_path / ".out.jsonl.partial" / "documents"
        run_and_kill(
            lambda: spool.exists() and spool.stat().st_size > 5000,
            "link",
            texts,
            "--kb",
            kb,
            "-o",
            tmp_path / "out.jsonl",
        )
        (column := tmp_path / "in.csv").write_text(
            "name\n" + "".join(f"Ana Okafor {n % 700}\nSilva\n" for n in range(900))
        )
        ways = {"here": [], "jobs": ["--jobs", 2], "cluster": ["--scheduler", cluster.scheduler_address]}
        matched = {denota("match", column, "--kb", kb, *way).stdout for way in ways.values()}
        for name, way in ways.items():
            denota("collect", tmp_path / f"{name}.db", texts, "--kb", kb, *way)
    collected = {denota("report", tmp_path / f"{name}.db", "--of", "mentions").stdout for name in ways}
    assert [len(each.splitlines()) > 300 for each in (*matched, *collected)] == [True, True]
    assert opened(kb).manifest.files == parts[1]
    assert (tmp_path / "out.jsonl").read_text() == denota("link", texts, "--kb", kb).stdout
