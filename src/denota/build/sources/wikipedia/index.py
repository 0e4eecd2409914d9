"""The multistream index, which lists the id and title of every page of a dump."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa

from denota.build.sources.chunks import read_chunks
from denota.build.sources.records import Rows, Source, SourceBatch
from denota.build.sources.wikipedia.dump import Site
from denota.build.sources.wikipedia.titles import Titles

INDEX_LINE = re.compile(r"(?<![^\r\n])-?\d+:(\d{1,18}):([^\r\n]*\S)")


def index_source(path: Path, site: Site, threads: int) -> Source:
    def batches() -> Iterator[SourceBatch]:
        for chunk, progress in read_chunks(path, threads=threads):
            yield SourceBatch(partial(read_index, chunk, site), progress)

    return Source(path.name, batches, [path])


def read_index(lines: bytes, site: Site) -> Iterator[Rows]:
    """Only a title's prefix tells its namespace, and it may be escaped as in XML."""
    article, found = (
        Titles(site.lang, site.namespaces).article,
        INDEX_LINE.findall(lines.decode("utf-8", "replace")),
    )
    titles = [article(title) if ":" in title or "&" in title else title for _, title in found]
    columns = {"page_id": [page for page, _ in found], "id": titles}
    yield Rows("listed", pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string()))).drop_null())
