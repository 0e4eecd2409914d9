import bz2
import json
import shutil
from pathlib import Path

import pytest
from helpers import EXAMPLES, build_kb, denota, dump_xml, opened

from denota import DenotaError, Linker
from denota.build.lineage import check_nothing_dropped, describe_download
from denota.kb.additions import changing_additions

WIKI = EXAMPLES / "wiki.xml"


def written(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_a_list_does_not_take_a_wikis_place_unless_told_to(kb, tmp_path):
    clients = written(tmp_path / "clients.csv", "id,name\n1,Redwater\n")
    done = denota("build", clients, "-o", kb, "--jobs", 1)
    assert (done.returncode, "would drop wiki.xml" in done.stderr) == (1, True)
    assert Linker(kb).entity("Dallas")
    build_kb([WIKI, clients], kb)
    with pytest.raises(DenotaError, match=r"would drop clients\.csv"):
        build_kb([WIKI], kb)
    assert denota("build", clients, "-o", kb, "--jobs", 1, "--replace").returncode == 0
    assert len(opened(kb)) == 1


def test_a_newer_dump_is_the_same_source_and_another_wiki_is_not(kb, tmp_path):
    with pytest.raises(DenotaError, match=r"would drop wiki\.xml"):
        build_kb([written(tmp_path / "wiki.xml", dump_xml({"Faro": "Texto."}, "pt"))], kb)
    newer = written(
        tmp_path / "enwiki-20270101-pages-articles.xml.bz2", bz2.compress(dump_xml({"Leeds": "Text."}))
    )
    assert build_kb([newer], kb).find("Leeds") == 0


def source(name, size=10**9, wiki=None, files=None):
    wiki = wiki and f"https://{wiki}.wikipedia.org/wiki/"
    return {"name": name, "size": size, "wiki": wiki, "files": [[each, size] for each in files or [name]]}


def run(date, parts=(1, 2), size=10**9):
    dumps = [source(f"ptwiki-{date}-pages-articles{part}.xml.bz2", size, "pt") for part in parts]
    return [*dumps, source(f"ptwiki-{date}-page_props.sql.gz")]


@pytest.mark.parametrize(
    ("before", "after", "lost"),
    [
        (run(20260101), run(20270101, parts=(1, 2, 3)), None),
        (run(20260101), describe_download("ptwiki"), None),
        (run(20260101), describe_download("eswiki"), "articles1"),
        (run(20260101), run(20260101, parts=[1]), "articles2"),
        (run(20260101), run(20270101, size=10**7), "most of"),
        (run(20260101), run(20270101)[:-1], "page_props"),
        ([source("latest-all.json.bz2")], [source("wikidata-20270101-all.json.gz")], None),
        ([source("clients.csv")], [source("clients.csv.gz", 3 * 10**8)], None),
        ([source("list.csv")] * 2, [source("list.csv")], "list.csv"),
        ([source("GeoNames", files=["PT.zip"])], [source("GeoNames", files=["ES.zip"])], "pt"),
        ([source("GeoNames", files=["PT.txt"])], [source("GeoNames", files=["PT.zip", "ES.zip"])], None),
        ([source("GeoNames", files=["PT.zip"])], [source("GeoNames", files=["allCountries.zip"])], None),
    ],
)
def test_what_counts_as_dropping_a_source(kb, before, after, lost):
    manifest = json.loads((kb / "denota.json").read_text())
    (kb / "denota.json").write_text(json.dumps(manifest | {"sources": before}))
    try:
        check_nothing_dropped(kb, after)
        assert lost is None
    except DenotaError as error:
        assert lost and lost in str(error).partition("would drop")[2]


def test_another_wiki_is_refused_before_it_is_downloaded(kb):
    assert "would drop" in denota("build", "ptwiki", "-o", kb, "--mirror", "http://127.0.0.1:1").stderr


def test_two_entity_files_may_not_share_an_id(tmp_path):
    first, second = (written(tmp_path / f"{name}.csv", f"id,name\n1,{name}\n") for name in ("Ana", "Rui"))
    with pytest.raises(DenotaError, match=r"'1' is in Ana\.csv and in Rui\.csv"):
        build_kb([first, second], tmp_path / "kb")


def test_an_addition_does_not_come_to_rename_a_newcomer(kb, tmp_path):
    with changing_additions(kb) as additions:
        additions.entries["1"] = {"id": "1", "name": "Ana Okafor"}
        additions.entries["Dallas"] = {"id": "Dallas", "name": "Renamed on purpose"}
    with pytest.raises(
        DenotaError, match="1 ids that you added for other entities: '1' is your 'Ana Okafor'"
    ):
        build_kb([WIKI, written(tmp_path / "list.csv", "id,name\n1,Rui Brandt\n")], kb)
    assert build_kb([WIKI, written(tmp_path / "list.csv", "id,name\n1,Ana Okafor\n")], kb).find("1") == 0


def test_a_rebuild_deletes_only_its_own_old_tables(kb, tmp_path):
    (old,) = kb.glob("tables-*")
    backup = shutil.copytree(old, kb / "tables-backup")
    build_kb([written(tmp_path / "wiki.xml", dump_xml({"Leeds": "Text."}))], kb)
    assert (old.exists(), (backup / "wiki" / "facts.common").exists()) == (False, True)


def test_a_build_into_an_empty_folder_where_folders_are_renamed_as_on_windows(tmp_path, monkeypatch):
    replace = Path.replace

    def as_on_windows(self, target):
        if Path(target).is_dir():
            raise PermissionError("Access is denied")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    (tmp_path / "João" / "kb").mkdir(parents=True)
    dump = written(tmp_path / "João" / "wiki.xml.bz2", bz2.compress(WIKI.read_bytes()))
    assert build_kb([dump], tmp_path / "João" / "kb").find("Dallas") is not None
