"""An entry of a user's list as a build takes it, under the name that texts would give it."""

from denota.build.sources.records import Link, Record
from denota.formats.read.uris import wikidata_id
from denota.kb.additions import Entry
from denota.kb.described import described_text
from denota.kb.schema import NameKind
from denota.names.described import other_names
from denota.names.headings import Heading, read_heading
from denota.names.readings import uninverted
from denota.pipeline.recognize.crf import crf_for
from denota.support.safe import to_json
from denota.text.dates import life_in
from denota.text.lexicon import COUNTRY, GIVEN_NAME, REGION
from denota.text.normalize import fold, name_key

_COPIED = (
    "description",
    "url",
    "kind",
    "lat",
    "lon",
    "population",
    "popularity",
    "same_as",
    "not_same_as",
    "contexts",
)


def as_record(entry: Entry) -> Record:
    written, heading = entry["name"], read_heading(entry["name"])
    natural = uninverted(heading.name)
    kind = entry.get("type") or ("PER" if natural and _reads_as_person(heading, natural) else None)
    name = natural if natural and kind == "PER" else heading.name
    others = [read_heading(alias).name for alias in entry.get("aliases", ())]
    if kind != "LOC":  # `Paris, Texas` is not inverted, and `Times, The` is.
        others += filter(None, [natural, *map(uninverted, others)])
    others += other_names(entry.get("description") or "", kind)
    aliases = dict.fromkeys(alias for alias in (*entry.get("aliases", ()), *others) if alias != name)
    return Record(
        entry["id"],
        name,
        heading=written if written != name else None,
        life=life_in(entry.get("dates", "")) or heading.life,
        type=kind,
        columns=to_json(entry["columns"]) if "columns" in entry else None,
        from_list=True,
        text=described_text(entry),
        aliases=[
            *((alias, NameKind.ALIAS) for alias in aliases),
            *[(written, NameKind.TITLE)] * (written != name),
        ],
        links=[Link(target, "") for target in entry.get("links", ())],
        qid=next(filter(None, map(wikidata_id, entry.get("same_as", ()))), None),
        **{field: entry[field] for field in _COPIED if field in entry},
    )


def _reads_as_person(heading: Heading, natural: str) -> bool:
    """Of a name with a comma and no type: `Keller, Maria` does, and `Athens, Georgia` does not."""
    lists, first = crf_for("en").lexicon.lists, fold(natural).partition(" ")[0]
    is_given_name = len(first) == 1 or lists(first) & GIVEN_NAME
    is_area = lists(name_key(heading.name.partition(",")[2])) & (REGION | COUNTRY)
    return bool(is_given_name) and "&" not in natural and bool(heading.life or not is_area)
