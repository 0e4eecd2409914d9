import re
import shutil
import ssl
import sys
from datetime import datetime
from importlib.metadata import version

import pytest
import trustme
from helpers import denota, opened
from mirror import PARTS, Mirror, serving

from denota.build.install.dumps import download_for_build
from denota.build.sources.wikipedia.selection import select_parts, select_quick
from denota.build.sources.wikipedia.web import Server
from denota.errors import DenotaError
from denota.support.progress import Progress

FIRST = "/ptwiki/20261101/ptwiki-20261101-pages-articles-multistream1.xml-p2p2.bz2"
MB = 10**6
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems check certificates themselves")


@pytest.fixture
def mirror():
    with serving(Mirror()) as server:
        server.add_run("20261001")
        server.add_run("20261101")
        yield server


def fetch(mirror, folder, parts=1):
    """The files' names, and the pauses taken."""
    server, pauses = Server(mirror.url, None, Progress()), []
    server.stopped.wait = pauses.append
    paths = download_for_build(server, "ptwiki", parts, folder, folder / "kb", Progress())
    assert paths[0].read_bytes() == PARTS["p2p2"]
    return [path.name for path in paths], pauses


def ranges_asked(mirror):
    return [headers["Range"] for path, headers in mirror.requests if path == FIRST]


def test_build_by_name(tmp_path, mirror):
    options = ["--mirror", mirror.url, "--contact", "ops@example.org", "--downloads", tmp_path, "--jobs", 1]
    done = denota("build", "ptwiki", "-o", tmp_path / "kb", *options)
    assert "ptwiki of 20261101: 0.0 MB in 5 files" in done.stderr
    kb = opened(tmp_path / "kb")
    assert (len(kb), kb.entity(kb.find("Página 2")).qid) == (4, "Q2")
    assert {headers["User-Agent"] for _, headers in mirror.requests} == {
        f"Denota/{version('denota')} (ops@example.org)"
    }
    assert mirror.most_open <= 3


def test_unfinished_runs_are_passed_over(tmp_path, mirror):
    mirror.add_run("20261201", "in-progress")
    mirror.add_export("2026-12-01", complete=False)
    names, _ = fetch(mirror, tmp_path, parts=2)
    assert [name.removeprefix("ptwiki-20261101-")[-13:] for name in names] == [
        ".xml-p2p2.bz2",
        "ml-p30p30.bz2",
        "_props.sql.gz",
    ]


def test_a_newer_export_is_taken_with_the_newest_side_tables(tmp_path, mirror):
    mirror.add_export("2026-12-01")
    assert fetch(mirror, tmp_path)[0] == [
        "ptwiki-2026-12-01-p2p2.xml.bz2",
        "ptwiki-20261101-page_props.sql.gz",
    ]


def test_cut_connections_resume_and_a_finished_file_is_not_fetched_again(tmp_path, mirror):
    mirror.troubles[FIRST] = ["cut"] * 8
    fetch(mirror, tmp_path)
    fetch(mirror, tmp_path)
    assert ranges_asked(mirror) == [None, *(f"bytes={20 * step}-" for step in range(1, 9))]


def test_a_server_that_ignores_ranges(tmp_path, mirror):
    mirror.troubles[FIRST] = ["cut", "no ranges"]
    fetch(mirror, tmp_path)
    assert ranges_asked(mirror) == [None, "bytes=20-"]


def test_retry_after_is_honoured(tmp_path, mirror):
    mirror.troubles[FIRST] = [429, 503]
    assert fetch(mirror, tmp_path)[1] == [7, 7]


@pytest.mark.parametrize(
    ("troubles", "message", "tries"),
    [([403] * 9, "--contact", 1), (["corrupt"] * 9, "checksum", 2), ([429] * 9, "HTTP 429", 6)],
)
def test_giving_up_leaves_no_bad_file(tmp_path, mirror, troubles, message, tries):
    mirror.troubles[FIRST] = troubles
    with pytest.raises(DenotaError, match=message):
        fetch(mirror, tmp_path)
    assert (len(ranges_asked(mirror)), list(tmp_path.rglob("*.bz2*"))) == (tries, [])


def test_the_disk_is_checked_first(tmp_path, mirror, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=100)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(DenotaError, match="Make room"):
        fetch(mirror, tmp_path)
    assert ranges_asked(mirror) == []


@pytest.fixture
def authority(tmp_path):
    """Its own certificate is in ours.pem."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ours.pem")
    return authority


def behind_tls(certificate):
    server = Mirror()
    certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http", "https")
    server.add_run("20261101")
    return serving(server)


def refusal(url, folder):
    """It comes at once, since no waiting mends a certificate."""
    server, pauses = Server(url, None, Progress()), []
    server.stopped.wait = pauses.append
    with pytest.raises(DenotaError) as error:
        download_for_build(server, "ptwiki", 1, folder, folder / "kb", Progress())
    assert pauses == []
    return str(error.value)


@on_linux
@pytest.mark.parametrize("reason", ["issuer", "expired", "mismatch"])
def test_a_bad_certificate_is_refused_with_its_reason(tmp_path, authority, monkeypatch, reason):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ours.pem"))
    certificate = {
        "issuer": trustme.CA().issue_cert("127.0.0.1"),
        "expired": authority.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1)),
        "mismatch": authority.issue_cert("another.test"),
    }[reason]
    with behind_tls(certificate) as secure:
        message = refusal(secure.url, tmp_path)
    assert re.search(f"certificate of {secure.url.removeprefix('https://')}: [^.]*{reason}", message)
    assert "proxy" not in message


@pytest.mark.parametrize("way", ["redirect", "proxy"])
def test_the_host_with_the_bad_certificate_is_the_one_named(tmp_path, mirror, authority, monkeypatch, way):
    with behind_tls(authority.issue_cert("127.0.0.1")) as secure:
        if way == "redirect":
            mirror.redirects[FIRST] = secure.url + FIRST
        else:
            monkeypatch.setenv("https_proxy", secure.url)
            monkeypatch.setenv("no_proxy", "")
            mirror.url = mirror.url.replace("http", "https")
        assert f"certificate of {secure.url.removeprefix('https://')}:" in refusal(mirror.url, tmp_path)


def test_the_environment_names_whom_to_trust(tmp_path, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ours.pem"))
    # As on macOS and Windows, where truststore does not read the variable.
    monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", lambda _: None)
    with behind_tls(authority.issue_cert("127.0.0.1")) as secure:
        assert FIRST.rpartition("/")[2] in fetch(secure, tmp_path)[0]


def test_a_proxy_behind_tls_is_trusted_in_the_same_way(tmp_path, mirror, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ours.pem"))
    with behind_tls(authority.issue_cert("127.0.0.1")) as proxy:
        proxy.files = {mirror.url + path: content for path, content in mirror.files.items()}
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert FIRST.rpartition("/")[2] in fetch(mirror, tmp_path)[0]
    assert mirror.requests == []


@pytest.mark.parametrize("name", ["absent.pem", "notes.txt"])
def test_a_file_without_certificates_is_named(tmp_path, authority, monkeypatch, name):
    (tmp_path / "notes.txt").write_text("No certificate here.")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
    with behind_tls(authority.issue_cert("127.0.0.1")) as secure:
        assert f"SSL_CERT_FILE names {tmp_path / name}," in refusal(secure.url, tmp_path)


@on_linux
def test_a_python_without_root_certificates_uses_the_systems(tmp_path, authority, monkeypatch):
    for variable in "SSL_CERT_FILE", "SSL_CERT_DIR":
        monkeypatch.setenv(variable, "")
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(tmp_path / "ours.pem")])
    with behind_tls(authority.issue_cert("127.0.0.1")) as secure:
        assert FIRST.rpartition("/")[2] in fetch(secure, tmp_path)[0]


@pytest.mark.parametrize("bypassed", [False, True])
def test_the_environment_names_a_proxy(tmp_path, mirror, monkeypatch, bypassed):
    with serving(Mirror()) as proxy:
        proxy.files = {mirror.url + path: content for path, content in mirror.files.items()}
        monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//ana:s%40fe@"))
        monkeypatch.setenv("no_proxy", "127.0.0.1" if bypassed else "")
        fetch(mirror, tmp_path)
    logins = {headers["Proxy-Authorization"] for _, headers in proxy.requests}
    assert (bool(mirror.requests), logins) == (bypassed, set() if bypassed else {"Basic YW5hOnNAZmU="})


def test_a_redirect_is_followed_with_its_range(tmp_path, mirror):
    mirror.files["/moved"], mirror.redirects[FIRST] = mirror.files[FIRST], "/moved"
    mirror.troubles["/moved"] = ["cut"]
    fetch(mirror, tmp_path)
    assert [headers["Range"] for path, headers in mirror.requests if path == "/moved"] == [None, "bytes=20-"]


@pytest.mark.parametrize(("header", "pauses"), [("soon", [0, 2, 4]), ("7200", None)])
def test_an_odd_retry_after(tmp_path, mirror, header, pauses):
    mirror.retry_after, mirror.troubles[FIRST] = header, [503] * 3
    if pauses:
        assert fetch(mirror, tmp_path)[1] == pauses
    else:
        with pytest.raises(DenotaError, match="over an hour"):
            fetch(mirror, tmp_path)


def test_cuts_that_make_no_headway_come_to_an_end(tmp_path, mirror):
    mirror.troubles[FIRST] = ["cut"] + ["silent"] * 99
    with pytest.raises(DenotaError, match=r"was cut\. Run the same command later"):
        fetch(mirror, tmp_path)
    assert len(ranges_asked(mirror)) == 6


@pytest.mark.parametrize("named", ["/wikimedia", "/wikimedia/dumps/"])
def test_a_mirror_with_dumps_beside_other(tmp_path, mirror, named):
    mirror.add_export("2026-12-01")
    mirror.files = {
        ("/wikimedia" if path.startswith("/other") else "/wikimedia/dumps") + path: content
        for path, content in mirror.files.items()
    }
    mirror.url += named
    assert fetch(mirror, tmp_path)[0] == [
        "ptwiki-2026-12-01-p2p2.xml.bz2",
        "ptwiki-20261101-page_props.sql.gz",
    ]


ALL_TABLES = dict.fromkeys(["page_props", "geo_tags", "redirect", "page"], b"table")
FACTS = ["page_props.sql.gz", "geo_tags.sql.gz"]
INDEX_PARTS = [f"pages-articles-multistream-index1.txt-p{n}p{n}.bz2" for n in (2, 30, 100, 4000)]


def tables(selection):
    return [file.name.split("-", 2)[2] for file in selection.tables]


def client(mirror):
    return Server(mirror.url, None, Progress())


@pytest.mark.parametrize(
    ("page_table", "index", "listing"),
    [
        (300 * MB, "whole", ["page.sql.gz"]),
        (2000 * MB, "whole", ["pages-articles-multistream-index.txt.bz2"]),
        (2000 * MB, "parts", INDEX_PARTS),
        (2000 * MB, None, ["page.sql.gz"]),
    ],
)
def test_the_listing_of_pages(mirror, page_table, index, listing):
    mirror.add_run("20261201", tables=ALL_TABLES, index=index, sizes={"-page.sql": page_table})
    assert tables(select_parts(client(mirror), "ptwiki", 1)) == [*FACTS, "redirect.sql.gz", *listing]
    assert tables(select_quick(client(mirror), "ptwiki")) == [*FACTS, "redirect.sql.gz", *listing]
    assert tables(select_parts(client(mirror), "ptwiki", None)) == FACTS


def test_the_index_of_every_part_is_downloaded(tmp_path, mirror):
    mirror.add_run("20261201", index="parts", tables={"redirect": b"table"})
    assert [name.split("-", 2)[2] for name in fetch(mirror, tmp_path)[0][2:]] == INDEX_PARTS


def test_no_listing_is_taken_without_the_redirects(mirror):
    mirror.add_run("20261201", index="whole")
    assert not select_parts(client(mirror), "ptwiki", 1).has_listing


def test_a_run_that_is_still_making_its_listing_serves_only_a_whole_dump(mirror):
    mirror.add_run("20261201", tables=ALL_TABLES, waiting=["pagetable"])
    assert [select_parts(client(mirror), "ptwiki", count).date for count in (1, None)] == [
        "20261101",
        "20261201",
    ]


@pytest.mark.parametrize(("size", "taken"), [(300 * MB, 2), (250 * MB, 3), (10 * MB, 4), (5000 * MB, 1)])
def test_quick_comes_nearest_to_its_size(mirror, size, taken):
    mirror.add_run("20261201", sizes={".xml": size})
    assert len(select_quick(client(mirror), "ptwiki").parts) == taken


@pytest.mark.parametrize(
    ("legacy", "export", "date"),
    [(300 * MB, 2400 * MB, "20261101"), (300 * MB, 800 * MB, "20261201"), (5000 * MB, 2400 * MB, "20261201")],
)
def test_quick_prefers_small_parts_to_a_newer_export(mirror, legacy, export, date):
    mirror.add_run("20261101", sizes={".xml": legacy})
    mirror.add_export("2026-12-01", size=export)
    assert select_quick(client(mirror), "ptwiki").date == date


@pytest.mark.parametrize("status", [b"[]", b'{"jobs": {"articlesdump": 1}}', b"<html>"])
def test_a_status_that_cannot_be_read_is_passed_over(mirror, status):
    mirror.files["/ptwiki/20261101/dumpstatus.json"] = status
    assert select_quick(client(mirror), "ptwiki").date == "20261001"
