"""A stand-in for Wikimedia's dump server, on loopback."""

import bz2
import gzip
import hashlib
import json
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from helpers import dump_xml

PARTS = {f"p{n}p{n}": bz2.compress(dump_xml({f"Página {n}": "Texto."}, "pt", n)) for n in (100, 2, 30, 4000)}
PROPS = gzip.compress(
    b"CREATE TABLE `page_props` (\n `pp_page` int,\n `pp_propname` x,\n `pp_value` x\n);\n"
    b"INSERT INTO `page_props` VALUES (2,'wikibase_item','Q2');\n"
)
JOBS = {
    "page_props": "pagepropstable",
    "geo_tags": "geotagstable",
    "redirect": "redirecttable",
    "page": "pagetable",
}


class Mirror(ThreadingHTTPServer):
    """`troubles` lists, for a path, what goes wrong with its next requests."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.troubles, self.requests = {}, defaultdict(list), []
        self.redirects, self.stated_sizes, self.retry_after = {}, {}, "7"
        self.open = self.most_open = 0
        self.url = f"http://127.0.0.1:{self.server_port}"

    def add_run(
        self,
        date,
        status="done",
        *,
        wiki="ptwiki",
        parts=PARTS,
        tables=None,
        index=None,
        sizes=None,
        waiting=(),
    ):
        """`parts` has the dump's files by their page ranges, and `tables` the SQL files by their tables.

        `index` is "whole" or "parts", for an index that cannot be read, or the bytes of a whole one. `sizes` has
        the size to state for the files whose names hold a given text. `waiting` names jobs that have not begun.
        """

        def job(files):
            self.files |= {f"/{wiki}/{date}/{name}": content for name, content in files.items()}
            about = {
                name: {
                    "size": next(
                        (size for text, size in (sizes or {}).items() if text in name), len(content)
                    ),
                    "sha1": hashlib.sha1(content).hexdigest(),
                }
                for name, content in files.items()
            }
            return {"status": status, "files": about}

        prefix = f"{wiki}-{date}-pages-articles-multistream"
        articles = {f"{prefix}1.xml-{pages}.bz2": content for pages, content in parts.items()}
        indexes = {f"{prefix}-index1.txt-{pages}.bz2": b"index" for pages in parts if index}
        jobs = {"articlesmultistreamdump": job(articles | indexes)}
        if index not in (None, "parts"):
            whole = {f"{prefix}-index.txt.bz2": b"index" if index == "whole" else index}
            jobs["articlesmultistreamdumprecombine"] = job(whole)
        for table, content in ({"page_props": PROPS} if tables is None else tables).items():
            jobs[JOBS[table]] = job({f"{wiki}-{date}-{table}.sql.gz": content})
        jobs |= {name: {"status": "waiting"} for name in waiting}
        self.files[f"/{wiki}/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()

    def add_export(self, date, complete=True, *, wiki="ptwiki", parts=PARTS, size=None):
        folder = f"/other/mediawiki_content_current/{wiki}/{date}/xml/bzip2/"
        shards = {f"{wiki}-{date}-{pages}.xml.bz2": content for pages, content in parts.items()}
        self.files |= {folder + name: content for name, content in shards.items()}
        self.stated_sizes |= {folder + name: size for name in shards if size}
        if complete:
            self.files[folder + "SHA256SUMS"] = "".join(
                f"{hashlib.sha256(c).hexdigest()}  {n}\n" for n, c in shards.items()
            ).encode()

    def fetched(self):
        """The names of the compressed files that were asked for since the last call."""
        paths, self.requests = [path for path, _ in self.requests], []
        return sorted(path.rpartition("/")[2] for path in paths if path.endswith((".bz2", ".gz")))


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        mirror = self.server
        mirror.requests.append((self.path, self.headers))
        mirror.open += 1
        mirror.most_open = max(mirror.most_open, mirror.open)
        threading.Event().wait(0.003)  # so that connections overlap
        mirror.open -= 1
        trouble = mirror.troubles[self.path].pop(0) if mirror.troubles[self.path] else None
        inside = {
            path.removeprefix(self.path).split("/")[0] for path in mirror.files if path.startswith(self.path)
        }
        body = mirror.files.get(
            self.path, "".join(f'<a href="{name}/">{name}/</a>' for name in inside).encode()
        )
        offset = 0 if trouble == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        if self.path in mirror.redirects:
            self.send_response(302)
            self.send_header("Location", mirror.redirects[self.path])
        else:
            self.send_response(
                trouble if isinstance(trouble, int) else 404 if not body else 206 if offset else 200
            )
        self.send_header("Retry-After", mirror.retry_after)
        self.send_header("Content-Range", f"bytes {offset}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Length", str(mirror.stated_sizes.get(self.path, len(body)) - offset))
        self.end_headers()
        if self.command == "GET":
            spoilt = {"cut": body[offset : offset + 20], "silent": b"", "corrupt": body[::-1]}
            self.wfile.write(spoilt.get(trouble, body[offset:]))

    do_HEAD = do_GET


@contextmanager
def serving(mirror):
    with mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()
