"""Linked documents, as a file in any format."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from denota.documents import LinkedDocument
from denota.formats.read.containers.opening import Source
from denota.formats.write.files import output
from denota.formats.write.formats import BINARY_FORMATS, writer
from denota.formats.write.mentions import COLUMN_TYPES, mention_table
from denota.formats.write.tables import write_table


def write_documents(
    documents: Iterable[LinkedDocument],
    path: Path | None,
    format_name: str,
    destination: Callable[[Path], Path] | None = None,
    editions: Mapping[str, Source] | None = None,
    faults: Sequence[str] = (),
) -> None:
    """To standard output, or to a file that appears only when it is complete. `destination` is as for `replacing`.

    `editions` has the TEI files that documents came from, by their ids. As TEI, those are written as themselves.
    A page lists the `faults`.
    """
    if format_name in BINARY_FORMATS:
        with mention_table(documents, restores_numbers=format_name == "xlsx") as (header, rows):
            write_table(header, rows, path, format_name, types=COLUMN_TYPES, destination=destination)
    else:
        with output(path, format_name, destination) as stream:
            if format_name == "tei":
                from denota.formats.write.tei import write_tei

                write_tei(documents, stream, editions)
            elif format_name == "html":
                from denota.formats.write.html import write_html

                write_html(documents, stream, faults)
            else:
                writer(format_name)(documents, stream)
