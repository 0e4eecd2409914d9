"""Linked documents, as a file in any format."""

from collections.abc import Callable, Iterable
from pathlib import Path

from denota.documents import LinkedDocument
from denota.formats.write.files import output
from denota.formats.write.formats import BINARY_FORMATS, writer
from denota.formats.write.mentions import COLUMN_TYPES, mention_table
from denota.formats.write.tables import write_table


def write_documents(
    documents: Iterable[LinkedDocument],
    path: Path | None,
    format_name: str,
    destination: Callable[[Path], Path] | None = None,
) -> None:
    """To standard output, or to a file that appears only when it is complete. `destination` is as for `replacing`."""
    if format_name in BINARY_FORMATS:
        with mention_table(documents, restores_numbers=format_name == "xlsx") as (header, rows):
            write_table(header, rows, path, format_name, types=COLUMN_TYPES, destination=destination)
    else:
        with output(path, format_name, destination) as stream:
            writer(format_name)(documents, stream)
