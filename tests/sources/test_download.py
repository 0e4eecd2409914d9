import bz2
import gzip
import hashlib
import json
import shutil
import ssl
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from helpers import denota, dump_xml, opened

from denota.errors import DenotaError
from denota.sources.wikipedia.download import download
from denota.sources.wikipedia.web import Server
from denota.support.progress import Progress

PARTS = {f"p{n}p{n}": bz2.compress(dump_xml({f"Página {n}": "Texto."}, "pt", n)) for n in (100, 2, 30, 4000)}
PROPS = gzip.compress(
    b"CREATE TABLE `page_props` (\n `pp_page` int,\n `pp_propname` x,\n `pp_value` x\n);\n"
    b"INSERT INTO `page_props` VALUES (2,'wikibase_item','Q2');\n"
)
FIRST = "/ptwiki/20261101/ptwiki-20261101-pages-articles-multistream1.xml-p2p2.bz2"


class Mirror(ThreadingHTTPServer):
    """`troubles` lists, for a path, what goes wrong with its next requests."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.troubles, self.requests = {}, defaultdict(list), []
        self.open = self.most_open = 0
        self.url = f"http://127.0.0.1:{self.server_port}"

    def add_run(self, date, status="done"):
        def job(files):
            self.files |= {f"/ptwiki/{date}/{name}": content for name, content in files.items()}
            return {
                "status": status,
                "files": {n: {"size": len(c), "sha1": hashlib.sha1(c).hexdigest()} for n, c in files.items()},
            }

        prefix = f"ptwiki-{date}-pages-articles-multistream"
        parts = {f"{prefix}1.xml-{pages}.bz2": content for pages, content in PARTS.items()}
        jobs = {
            "articlesmultistreamdump": job(parts | {f"{prefix}-index1.txt-p2p2.bz2": b"index"}),
            "pagepropstable": job({f"ptwiki-{date}-page_props.sql.gz": PROPS}),
        }
        self.files[f"/ptwiki/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()

    def add_export(self, date, complete=True):
        folder = f"/other/mediawiki_content_current/ptwiki/{date}/xml/bzip2/"
        parts = {f"ptwiki-{date}-{pages}.xml.bz2": content for pages, content in PARTS.items()}
        self.files |= {folder + name: content for name, content in parts.items()}
        if complete:
            self.files[folder + "SHA256SUMS"] = "".join(
                f"{hashlib.sha256(c).hexdigest()}  {n}\n" for n, c in parts.items()
            ).encode()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        mirror = self.server
        mirror.requests.append((self.path, self.headers))
        mirror.open += 1
        mirror.most_open = max(mirror.most_open, mirror.open)
        threading.Event().wait(0.01)  # so that connections overlap
        mirror.open -= 1
        trouble = mirror.troubles[self.path].pop(0) if mirror.troubles[self.path] else None
        inside = {
            path.removeprefix(self.path).split("/")[0] for path in mirror.files if path.startswith(self.path)
        }
        body = mirror.files.get(
            self.path, "".join(f'<a href="{name}/">{name}/</a>' for name in inside).encode()
        )
        offset = 0 if trouble == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(
            trouble if isinstance(trouble, int) else 404 if not body else 206 if offset else 200
        )
        self.send_header("Retry-After", "7")
        self.send_header("Content-Range", f"bytes {offset}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Length", str(len(body) - offset))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(
                {"cut": body[offset : offset + 20], "corrupt": body[::-1]}.get(trouble, body[offset:])
            )

    do_HEAD = do_GET


@pytest.fixture
def mirror():
    with Mirror() as server:
        server.add_run("20261001")
        server.add_run("20261101")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetch(mirror, folder, parts=1):
    """The files' names, and the pauses taken."""
    server, pauses = Server(mirror.url, None, Progress()), []
    server.stopped.wait = pauses.append
    paths = download(server, "ptwiki", parts, folder, folder / "kb", Progress())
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
    assert {headers["User-Agent"] for _, headers in mirror.requests} == {"Denota/0.1.0 (ops@example.org)"}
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


def test_a_certificate_error_is_not_tried_again(tmp_path):
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    with Mirror() as untrusted:
        untrusted.socket = context.wrap_socket(untrusted.socket, server_side=True)
        threading.Thread(target=untrusted.serve_forever, args=[0.01], daemon=True).start()
        server, pauses = Server(untrusted.url.replace("http", "https"), None, Progress()), []
        server.stopped.wait = pauses.append
        with pytest.raises(DenotaError, match=r"certificate .* is not trusted"):
            download(server, "ptwiki", 1, tmp_path, tmp_path / "kb", Progress())
        untrusted.shutdown()
    assert pauses == []
