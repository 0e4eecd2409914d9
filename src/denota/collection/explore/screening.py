"""The user's lists, as the explorer and a report's page show them."""

from denota.collection.database import Database
from denota.collection.entity_filter import EntityFilter
from denota.collection.explore import shown
from denota.collection.explore.listings import choices
from denota.collection.explore.shown import PAGE_ROWS, Shown
from denota.collection.hits import Counted, ListHit, Status, hits_of, not_kept_apart
from denota.collection.mentions import DOUBTFUL
from denota.collection.quoting import Quoter
from denota.resolve.correct.row import NIL

_IS_SURE = f"EXISTS (SELECT 1 FROM appearances WHERE entity = e.key AND confidence >= {DOUBTFUL})"
_COMMONEST = "ORDER BY documents DESC, mentions DESC"


def list_page(database: Database, fitting: EntityFilter, status: Status | None, page: int) -> Shown:
    """Without a status, the first that has any."""
    fits, arguments = fitting.sql(database)
    named = f"SELECT key, {_IS_SURE} FROM entities e WHERE listed AND documents > 0 AND {fits} {_COMMONEST}"
    keys: dict[Status, list[int]] = {each: [] for each in Status}
    for key, is_sure in database.execute(named, arguments):
        keys[Status.SURE if is_sure else Status.DOUBTFUL].append(key)
    nearly = f"""SELECT key FROM (
        SELECT key, (SELECT max(probability) FROM near_misses WHERE entry = e.key AND {not_kept_apart(database)}) likeliest
        FROM entities e WHERE listed AND documents = 0 AND {fits} LIMIT -1
    ) WHERE likeliest ORDER BY likeliest DESC, key"""
    keys[Status.NEAR_MISS] = [key for (key,) in database.execute(nearly, arguments)]
    status = status or next((each for each in Status if keys[each]), Status.SURE)
    on_page, quoter = shown.paged(keys[status][page * PAGE_ROWS :], page), Quoter(database)
    hits = hits_of(database, on_page["rows"], Counted())
    return on_page | {
        "rows": [with_evidence(database, hit, quoter) for hit in hits],
        "status": status,
        "counts": {each: len(found) for each, found in keys.items()},
        "choices": choices(database),
    }


def shown_hit(database: Database, hit: ListHit) -> Shown:
    """Nothing of the texts but names."""
    counts = {
        field: getattr(hit, field)
        for field in ("status", "mentions", "documents", "first", "last", "confidence")
    }
    entry = shown.entity(database, hit.entry)
    return counts | {
        "entry": {field: entry[field] for field in ("id", "name", "type", "description")},
        "nearMisses": hit.near_spellings,
    }


def with_evidence(database: Database, hit: ListHit, quoter: Quoter) -> Shown:
    """A hit with its sentence, the list's own columns, and the corrections that would confirm it and reject it."""
    summary, where = shown_hit(database, hit), hit.evidence
    entry_id = summary["entry"]["id"]
    document = shown.heading(database, where.document)
    if hit.surest:
        here = {"name": entry_id, "every": "entity", "document": document["id"]}
        other, yes, no = None, here | {"entity": entry_id}, here | {"entity": NIL}
    else:
        other = shown.entity(database, hit.near_misses[0].entity)
        everywhere = {"name": other["id"], "every": "entity"}
        # What a KB has may well be meant elsewhere.
        here = {"name": hit.near_misses[0].spelling, "every": "name", "document": document["id"]}
        yes = (everywhere if other["unknown"] else here) | {"entity": entry_id}
        no = everywhere | {"not_same_as": entry_id}
    return summary | {
        "columns": shown.own_columns(database, hit.entry),
        "evidence": document | {"at": where.start, "words": quoter.quote(*where), "instead": other},
        "yes": yes,
        "no": no,
    }
