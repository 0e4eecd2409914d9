"""`denota info --joins`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from denota.cli.common import say
from denota.errors import DenotaError

if TYPE_CHECKING:
    from denota.kb.catalog.naming import Address


def show_joins(kbs: list["Address"], lang: str | None, out: Path | None) -> None:
    """With the default, they are those of each installed Wikipedia, or of that language's."""
    from denota.formats.write.files import check_outputs
    from denota.formats.write.formats import RECORD_FORMATS, format_of
    from denota.formats.write.tables import write_table
    from denota.formats.write.terminal import write_terminal_table
    from denota.kb.catalog.joins import STATUSES, JoinRow, join_rows
    from denota.kb.catalog.stacks import Stacks

    check_outputs([out], [each.folder for each in kbs])
    format_name = format_of(out, RECORD_FORMATS) if out else "csv"
    stacks = Stacks(kbs)
    found: dict[JoinRow, None] = {}
    with stacks.blaming_damage():
        for stack in [stacks.for_language(lang)] if lang else stacks.each():
            lists = [each.part for each in stack.placed if each.is_list]
            if not lists:
                raise DenotaError(
                    f"{stack} has no list of yours, and no additions. Give a list as the first --kb."
                )
            found |= dict.fromkeys(join_rows(stack.placed, stack.kb.layering, lists[0]))
    if out is None and sys.stdout.isatty():
        write_terminal_table(JoinRow._fields[:-1], (row[:-1] for row in found), sys.stdout)
    else:
        write_table(JoinRow._fields, found, out, format_name, types={"probability": float})
    entries = Counter(status for _, status in {(row.id, row.status) for row in found})
    say(f"Entries: {', '.join(f'{entries[status]:,} {status}' for status in STATUSES)}.")
