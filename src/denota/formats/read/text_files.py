"""A file's text, whole or a line at a time."""

import io
from collections.abc import Generator
from functools import partial

from denota.documents import MAX_CHARACTERS
from denota.errors import DenotaError
from denota.formats.read.containers.kinds import refuse_binary
from denota.formats.read.containers.opening import BLOCK_BYTES, Source, opened
from denota.formats.read.decoding import decode, decoded

# Room for the longest text with every character escaped, and for its mentions.
_LONGEST_LINE = 16 * MAX_CHARACTERS


def as_text(data: bytes, name: object, charset: str | None = None) -> str:
    refuse_binary(data, name)
    return decode(data, name, charset)


def read_text(path: Source) -> str:
    with opened(path) as file:
        return as_text(file.read(), path)


def read_lines(path: Source) -> Generator[str]:
    """Each line with its end, as soon as it has arrived. Check each with `bad_byte`."""
    with opened(path) as file:
        refuse_binary(file.peek(8), path)
        line_ends = io.IncrementalNewlineDecoder(None, translate=False)  # keeps a CR with its LF
        number, unfinished = 1, io.StringIO(newline="")
        for piece in decoded(iter(partial(file.read1, BLOCK_BYTES), b"")):
            for part in io.StringIO(line_ends.decode(piece), newline=""):
                if not part.endswith(("\r", "\n")):
                    unfinished.write(part)
                    continue
                if unfinished.tell():
                    part, unfinished = unfinished.getvalue() + part, io.StringIO(newline="")
                yield part
                number += 1
            if unfinished.tell() > _LONGEST_LINE:
                raise DenotaError(
                    f"{path}, line {number}: the line is over {_LONGEST_LINE // 10**6} MB long."
                )
        if last := unfinished.getvalue() + line_ends.decode("", final=True):
            yield last
