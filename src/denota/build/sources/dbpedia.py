"""DBpedia's instance types."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from denota.build.sources.records import Fact

TRIPLE = re.compile(
    r"^<https?://(?:(\w+)\.)?dbpedia\.org/resource/([^>\n]+)> <[^>\n]*#type> <http://dbpedia\.org/ontology/(\w+)>",
    re.M,
)
# The `transitive` file names the roots. The `specific` one has only leaves, which mostly show their root in their ending.
_CLASSES = {
    "PER": """Person Player Athlete Artist Politician Writer Scientist Actor Coach Manager Driver Rider Racer Cyclist Boxer
    Wrestler Swimmer Skater Skier Gymnast Cricketer Jockey OfficeHolder Royalty Noble Monarch Cleric Bishop Cardinal Pope
    Saint Judge Congressman Senator Governor President Minister Mayor MemberOfParliament Philosopher Economist Architect
    Astronaut Journalist Comedian Engineer Criminal Painter Poet Historian Academic Chef Presenter""",
    "ORG": """Organisation Company Band University School College Club Team League PoliticalParty MilitaryUnit Airline Bank
    Agency RecordLabel Publisher RadioStation TelevisionStation BroadcastNetwork Legislature TradeUnion LawFirm Brewery""",
    "LOC": """Place Settlement City Town Village Country Continent Region District Island River Lake Sea Mountain
    MountainRange MountainPass Volcano BodyOfWater ProtectedArea Valley Glacier Bay Cave Desert""",
}
_ENDINGS = {kind: tuple(names.split()) for kind, names in _CLASSES.items()}


def read_types(lines: bytes, lang: str) -> Iterator[Fact]:
    for host, resource, name in TRIPLE.findall(lines.decode("utf-8", "replace")):
        kind = next((kind for kind, endings in _ENDINGS.items() if name.endswith(endings)), None)
        if kind and (host or "en") == lang:
            yield Fact(id=unquote(resource).replace("_", " "), type=kind)
