import hashlib
import json
import shutil
import stat
import tarfile
import zipfile

import pytest
from helpers import ROOT, links, list_kb
from mirror import Mirror, serving

from denota import Linker
from denota.build.install import archive
from denota.build.install.licences import licences
from denota.build.install.pack import Packing, pack
from denota.build.sources.wikipedia import web
from denota.errors import DenotaError
from denota.kb.additions import changing_additions, read_additions
from denota.kb.folder import read_manifest, verify_tables
from denota.models.archive import SHIPPED
from denota.support.homes import cache_folder, installed_folder
from denota.support.progress import Progress


@pytest.fixture(scope="session")
def sound(tmp_path_factory, example_kb):
    path = tmp_path_factory.mktemp("packed") / "team.denota"
    pack(Packing.of(example_kb.folder), path, Progress())
    return path


def members(path):
    with zipfile.ZipFile(path) as container:
        return {name: container.read(name) for name in container.namelist()}


def add(folder, **names):
    with changing_additions(folder) as additions:
        for key, name in names.items():
            additions.entries.pop(key, None)
            additions.entries |= {key: {"id": key, "name": name}} if name else {}


def added(folder):
    return {key: entry["name"] for key, entry in read_additions(folder).entries.items()}


def train(folder, name, like="santos"):
    (folder / "models").mkdir(exist_ok=True)
    return shutil.copy(SHIPPED / f"linker-{like}.npz", folder / "models" / name)


def test_a_kb_travels_with_its_additions_and_models_and_nothing_else(run, kb, tmp_path):
    add(kb, c1="Secret Client")
    add(kb, c1=None, c2="Ana Okafor")
    train(kb, "linker-santos.npz")
    train(kb, "linker-santos.previous.npz")
    (kb / "notes.txt").write_text("Secret")
    said = run("pack", kb, "-o", out := tmp_path / "team.denota")
    assert ("Your additions are inside" in said, "linker-santos.npz" in said) == (True, True)
    inside = members(out)
    assert {name for name in inside if not name.startswith("tables-")} == {
        *("denota-archive.json", "LICENCES.txt", "denota.json", "additions.json", "models/linker-santos.npz")
    }
    assert not any(secret in data for data in inside.values() for secret in (b"Secret", bytes(tmp_path)))
    assert b"CC BY-SA" in inside["LICENCES.txt"]
    assert "--kb team" in run("get", out)
    linker = Linker(installed_folder("team"))
    assert (links(linker.link("He lives in Dallas."))["Dallas"], linker.entity("c2").name) == (
        "Dallas",
        "Ana Okafor",
    )
    assert [path.name for path in installed_folder().iterdir()] == ["team"]

    assert "inside:" not in run("pack", kb, "-o", out, "--no-additions", "--no-models")
    assert not any(name.startswith(("additions", "models")) for name in members(out))


def test_the_default_and_format_1_pack(run, tmp_path):
    with tarfile.open(ROOT / "tests" / "released" / "format-1.tar.xz") as old:
        old.extractall(tmp_path, filter="data")
    run("pack", tmp_path / "kb", "-o", tmp_path / "old.denota")
    run("get", tmp_path / "old.denota")
    folder = installed_folder("old")
    assert (added(folder), read_manifest(folder).counts["entities"]) == (added(tmp_path / "kb"), 298)
    assert (folder / "models" / "linker-default.npz").exists()

    add(installed_folder().with_name("gazetteer"), c1="Our Office")
    run("pack", "default", "-o", tmp_path / "places.denota")
    assert b"Our Office" in members(tmp_path / "places.denota")["additions.json"]


def test_licences_follow_the_sources(example_kb):
    names = ["ptwiki-20260101-page_props.sql.gz", "GeoNames", "wikidata-clients.csv", "the TAC KB"]
    manifest = read_manifest(example_kb.folder)
    manifest.sources.extend({"name": name, "size": 1} for name in names)
    sections = licences(manifest, []).split("\n\n")
    for name, terms in zip(names, ["CC0", "CC BY 4.0", "their own terms", "may forbid"], strict=True):
        assert any(name in each and terms in each for each in sections)
    assert not any("clients" in each and "CC" in each for each in sections)


def test_a_newer_archive_updates_what_the_last_brought_and_leaves_what_the_user_made(run, kb, tmp_path):
    out, folder = tmp_path / "team.denota", installed_folder("team")
    add(kb, a="Kept", b="Old Name", c="Dropped", d="Amended", e="Deleted")
    train(kb, "linker-a.npz")
    train(kb, "linker-b.npz")
    run("pack", kb, "-o", out)
    run("get", out)
    add(folder, d="Amended By Me", e=None, mine="My Own")
    train(folder, "linker-b.npz", like="default")
    add(kb, b="New Name", c=None, d="Amended By Them", f="Fresh")
    train(kb, "linker-a.npz", like="websail")
    train(kb, "linker-b.npz", like="websail")
    run("pack", kb, "-o", out)
    for _ in range(2):
        assert "Your models win over 1" in run("get", out)
        assert added(folder) == {
            "a": "Kept",
            "b": "New Name",
            "d": "Amended By Me",
            "mine": "My Own",
            "f": "Fresh",
        }
        for name, like in ("a", "websail"), ("b", "default"):
            assert (folder / f"models/linker-{name}.npz").read_bytes() == (
                SHIPPED / f"linker-{like}.npz"
            ).read_bytes()


def test_additions_that_come_back_in_an_archive_stay_the_users_own(run, sound, tmp_path):
    run("get", sound)
    add(folder := installed_folder("team"), mine="My Own")
    run("pack", folder, "-o", tmp_path / "team.denota")
    run("get", tmp_path / "team.denota")
    run("get", sound)
    assert added(folder) == {"mine": "My Own"}


def test_an_addition_does_not_come_to_rename_a_newcomer(run, sound, tmp_path):
    run("get", sound)
    add(folder := installed_folder("team"), c1="Ana Okafor")
    run("pack", list_kb(tmp_path / "list", "id,name\nc1,Rui Brandt\n"), "-o", tmp_path / "team.denota")
    with pytest.raises(DenotaError, match="'c1' is your 'Ana Okafor'"):
        run("get", tmp_path / "team.denota")
    verify_tables(folder, manifest := read_manifest(folder))
    assert manifest.sources[0]["name"] == "wiki.xml"


@pytest.mark.parametrize(
    "name", ["default", "Default", "pt", "EN", "..", "../x", "a/b", ".x", "", "nul", "a\x1b"]
)
def test_bad_names(run, sound, name):
    with pytest.raises(DenotaError, match="--name"):
        run("get", sound, "--name", name)
    assert list(installed_folder().parent.glob("kbs/*")) == []


def test_only_a_wiki_of_that_language_becomes_the_default(run, sound, tmp_path):
    run("pack", list_kb(tmp_path / "list", "id,name\n1,Ana\n", lang="en"), "-o", tmp_path / "en.denota")
    with pytest.raises(DenotaError, match="that language's Wikipedia"):
        run("get", tmp_path / "en.denota")
    assert "default Wikipedia" in run("get", sound, "--name", "en")


def test_pack_overwrites_only_an_archive_and_only_with_a_whole_one(run, kb, sound, tmp_path):
    (notes := tmp_path / "notes.denota").write_text("mine")
    for out in notes, tmp_path, kb / "additions.json":
        with pytest.raises(DenotaError, match="left alone"):
            run("pack", kb, "-o", out)
    (table,) = kb.glob("tables-*/wiki/once.sketch")
    table.write_bytes(b"\1" * table.stat().st_size)
    with pytest.raises(DenotaError, match="damaged"):
        run("pack", kb, "-o", shutil.copy(sound, tmp_path / "team.denota"))
    assert (notes.read_text(), (tmp_path / "team.denota").read_bytes()) == ("mine", sound.read_bytes())
    assert list(tmp_path.glob(".*")) == []


def forged(path, files, more=(), /, **contents):
    """With checksums that are right, as an attacker's would be."""
    files = {name: data for name, data in files.items() if name != archive.CONTENTS}
    listed = {
        name: {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()} for name, data in files.items()
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as container:
        container.writestr(archive.CONTENTS, json.dumps({"format": 1, "files": listed} | contents))
        for name, data in [*files.items(), *more]:
            container.writestr(name, data)


def with_file(name, data=b"x"):
    return lambda path, files: forged(path, files | {name: data})


def with_manifest(change):
    def forge(path, files):
        manifest = json.loads(files["denota.json"])
        forged(path, files | {"denota.json": json.dumps(manifest | change(manifest)).encode()})

    return forge


def with_link(path, files):
    link = zipfile.ZipInfo("additions.json")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    forged(path, files, [(link, b"../../escaped")])


def with_a_size_that_lies(path, files):
    listed = json.loads(files[archive.CONTENTS])["files"]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as container:
        for name, data in files.items():
            container.writestr(name, data + bytes(10**6) * (name == archive.LICENCES))
        container.getinfo(archive.LICENCES).file_size = listed[archive.LICENCES]["size"]


def with_another_content(path, files):
    forged(
        path,
        files | {"LICENCES.txt": files["LICENCES.txt"][::-1]},
        files=json.loads(files[archive.CONTENTS])["files"],
    )


HOSTILE = {
    "a path upwards": (with_file("../../escaped"), "no file of a KB"),
    "a path through the tables": (with_file("tables-0123456789ab/../escaped"), "no file of a KB"),
    "a Windows path": (with_file("models/a\\..\\..\\escaped.npz"), "no file of a KB"),
    "a derived file": (with_file("derived/twins/x"), "no file of a KB"),
    "a receipt": (with_file("installed.json"), "no file of a KB"),
    "a stray table": (with_file("tables-0123456789ab/x"), "does not describe"),
    "a link": (with_link, "is a link"),
    "a duplicate": (lambda path, files: forged(path, files, [("DENOTA.json", b"{}")]), "twice"),
    "an unlisted file": (lambda path, files: forged(path, files, [("additions.json", b"")]), "not those"),
    "a size that lies": (with_a_size_that_lies, "LICENCES.txt is damaged"),
    "another content": (with_another_content, "checksum"),
    "a bomb": (with_file("LICENCES.txt", bytes(70 << 20)), "expands"),
    "a newer archive": (lambda path, files: forged(path, files, format=2), "newer Denota"),
    "a newer KB": (with_manifest(lambda _: {"format": 3}), "newer Denota"),
    "tables elsewhere": (with_manifest(lambda _: {"tables": "../../escaped"}), "does not describe"),
    "a layer elsewhere": (
        with_manifest(lambda old: {"layers": [old["layers"][0] | {"name": "../.."}]}),
        "does not describe",
    ),
    "a table elsewhere": (
        with_manifest(lambda old: {"files": old["files"] | {"../../escaped": {"size": 0, "sha256": ""}}}),
        "does not describe",
    ),
    "no layers": (with_manifest(lambda _: {"layers": []}), "cannot be opened"),
    "odd sources": (with_manifest(lambda _: {"sources": [1]}), "damaged"),
    "odd additions": (
        with_file("additions.json", b'{"format": 1, "entities": [{"id": 1}], "removed": []}'),
        "cannot be opened",
    ),
    "an odd model": (with_file("models/linker-default.npz"), "its model"),
    "a cut": (lambda path, _: path.write_bytes(b"PK\3\4"), "cut short"),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_a_bad_archive_installs_nothing_and_writes_nowhere(run, sound, tmp_path, kind):
    forge, message = HOSTILE[kind]
    forge(tmp_path / "bad.denota", members(sound))
    installed_folder().mkdir(parents=True)
    before = set(tmp_path.rglob("*"))
    with pytest.raises(DenotaError, match=message):
        run("get", tmp_path / "bad.denota")
    assert set(tmp_path.rglob("*")) == before


def test_an_archive_that_the_disk_cannot_hold(run, sound, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(DenotaError, match="Make room"):
        run("get", sound)


def test_a_url_resumes_and_leaves_no_download(run, sound, monkeypatch):
    monkeypatch.setattr(web, "_RETRIES", 1)
    with serving(Mirror()) as server:
        server.files = {"/team.denota?key=1": sound.read_bytes(), "/bad.denota": b"<html>"}
        server.troubles["/team.denota?key=1"] = [403, None, "cut", "silent"]
        with pytest.raises(DenotaError, match="go on from here"):
            run("get", f"{server.url}/team.denota?key=1")
        assert "Installed team" in run("get", f"{server.url}/team.denota?key=1")
        assert server.requests[-1][1]["Range"] == "bytes=20-"
        with pytest.raises(DenotaError, match="Nothing was installed"):
            run("get", f"{server.url}/bad.denota")
    assert list(cache_folder().rglob("*.denota*")) == []
