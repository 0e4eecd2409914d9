"""Show what a list's entries were joined to, and which pairs are in doubt."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from denota.kb.align.ids import claims_in, meant
from denota.kb.align.join import Join
from denota.kb.align.pairs import EDITION, joins_between
from denota.kb.align.rows import entry_rows
from denota.kb.catalog.placed import Placed, StackedKb
from denota.kb.derived import Shelf
from denota.kb.layering import Layering
from denota.support.progress import notes

JOINED, IN_DOUBT, PARTED, UNMATCHED = STATUSES = ("joined", "in doubt", "parted", "unmatched")
_ANNOUNCEMENTS_KEPT = 40
_EXAMPLES = 3


class JoinRow(NamedTuple):
    id: str
    name: str
    status: str
    other: str  # its id, as `same_as` and `not_same_as` take it
    other_name: str | None = None
    kb: str | None = None
    probability: float | None = None
    reason: str = ""
    other_description: str | None = None


def join_rows(placed: Sequence[Placed], layering: Layering, part: StackedKb) -> Iterator[JoinRow]:
    """Of the part's entries, in their order. Only pairs are kept with a KB, so the reasons are worked out again."""
    for own in (each for each in placed if each.part is part and each.is_list):
        direct = {
            (join.row, other.start + join.other): join
            for other in placed
            if other is not own
            for join in _joins(own, other)
        }
        doubted, parted = (
            _by_row((pairs - [own.start, 0]).tolist()) for pairs in (layering.doubts, layering.apart)
        )
        unmatched = _by_row(unmatched_claims(own, placed))
        for row in entry_rows(own.layer):
            twins = _twins_of(own.start + row, layering)
            if not (twins or row in doubted or row in parted or row in unmatched):
                continue
            entry = own.layer.id(row), own.layer.card(row)["name"]
            for status, others in (
                (JOINED, twins),
                (IN_DOUBT, doubted.get(row, ())),
                (PARTED, parted.get(row, ())),
            ):
                for other in others:
                    yield _row(entry, status, placed, other, direct.get((row, other)))
            for claim in unmatched.get(row, ()):
                yield JoinRow(*entry, UNMATCHED, claim, reason="none of these KBs has what its same_as names")


def _joins(own: Placed, other: Placed) -> Iterator[Join]:
    """In the order in which the two were aligned."""
    upper, lower = (own, other) if own.start < other.start else (other, own)
    joins = joins_between(upper.layer, lower.layer, lambda _: None, same_kb=own.part is other.part)
    return joins if upper is own else map(Join.swapped, joins)


def _by_row(pairs: Iterable[Sequence[Any]]) -> dict[int, list[Any]]:
    found: dict[int, list[Any]] = {}
    for row, other in pairs:
        found.setdefault(row, []).append(other)
    return found


def _twins_of(row: int, layering: Layering) -> list[int]:
    head = int(layering.twins.head(np.array([row]))[0])
    return [each for each in (head, *layering.twins.followers(np.array([head]))[0].tolist()) if each != row]


def _row(
    entry: tuple[str, str], status: str, placed: Sequence[Placed], row: int, join: Join | None
) -> JoinRow:
    other = next(each for each in reversed(placed) if each.start <= row)
    row -= other.start
    card, key = other.layer.card(row), other.layer.id(row)
    if status == PARTED:
        probability, reason = None, "its not_same_as says so"
    elif join:
        probability, reason = join.probability and round(join.probability, 3), join.reason
    else:
        probability, reason = None, "through its own list, or through another layer"
    return JoinRow(
        *entry, status, key, card["name"], other.name, probability, reason, card.get("description")
    )


def unmatched_claims(own: Placed, placed: Sequence[Placed]) -> Iterator[tuple[int, str]]:
    """Each `same_as` that names nothing but its own entry, with that entry's row."""
    for row, claim in claims_in(own.layer, "same_as"):
        if all(meant(claim, each.layer) in (None, row if each is own else None) for each in placed):
            yield row, claim


def announce_joins(placed: Sequence[Placed], layering: Layering) -> None:
    """Once for each list and the layers that it is opened with."""
    addresses = [each.part.address for each in placed]
    if len(placed) < 2 or not notes.isEnabledFor(logging.INFO):
        return
    has_wiki = any(each.layer.counts["links"] for each in placed)
    brings_more = any(each.wikipedias() or (each.well_known() and not has_wiki) for each in addresses)
    if brings_more and not any(each.in_default for each in addresses):
        return  # The default's Wikipedia, or what stands in for it, is yet to come.
    for own in (each for each in placed if each.is_list):

        def announce(folder: Path, own: Placed = own) -> None:
            for line in _summary(own, placed, layering):
                notes.info(line)

        shelf = Shelf(own.part.address.home, "announced", _ANNOUNCEMENTS_KEPT)
        shelf.get([EDITION, own.start, *(each.layer.fingerprint for each in placed)], announce, Path.stat)


def _summary(own: Placed, placed: Sequence[Placed], layering: Layering) -> Iterator[str]:
    rows = own.start + np.fromiter(entry_rows(own.layer), np.int64)
    members = np.concatenate(layering.twins.all_rows())
    others = members[(members < own.start) | (members >= own.start + len(own.layer))]
    joined = np.isin(layering.twins.head(rows), layering.twins.head(others)).sum()
    in_doubt = np.isin(rows, layering.doubts[:, 0]).sum()
    unmatched = [claim for _, claim in unmatched_claims(own, placed)]
    if unmatched:
        examples = ", ".join(map(repr, unmatched[:_EXAMPLES])) + "…" * (len(unmatched) > _EXAMPLES)
        yield f"In {own.name}, {len(unmatched):,} same_as matched nothing in these KBs: {examples}"
    if joined or in_doubt or unmatched or not own.is_additions:
        yield (
            f"Of {len(rows):,} {'entry' if len(rows) == 1 else 'entries'} in {own.name}: {joined:,} joined to "
            f"another layer, {in_doubt:,} in doubt."
            + " To list them, give `denota info --joins` the same KBs."
            * bool(joined or in_doubt or unmatched)
        )
